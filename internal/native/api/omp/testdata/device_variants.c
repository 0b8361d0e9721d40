// kind(nohost) holds in a target region and in what it calls, and kind(host) everywhere else.
#include <omp.h>
#include <stdio.h>

#pragma omp declare target
int on_device(int x) { return x + 10; }
int on_host(int x) { return x + 20; }
#pragma omp declare variant(on_device) match(device = {kind(nohost)})
#pragma omp declare variant(on_host) match(device = {kind("host")})
int base(int x) { return x; }

void mark(int *x) { *x += 100; }
#pragma omp declare variant(mark) match(device = {kind(nohost)}, construct = {parallel})
void in_team(int *x) { (void)x; }

int called(int x) { return base(base(x++)); }
#pragma omp end declare target

int main(void) {
  int device = 0, fallback = 0, host = 0;
#pragma omp target map(device)
  {
    device = called(1);
    in_team(&device);
#pragma omp parallel num_threads(1)
    in_team(&device);
  }
#pragma omp target if (0) map(fallback)
  fallback = base(1);
#pragma omp target device(omp_get_num_devices()) map(host)
  host = called(1);
  printf("%d %d %d %d\n", device, fallback, host, base(2));
}

// The MPE goes on beside a region with nowait, and each way of waiting for it works.
#include <math.h>
#include <omp.h>
#include <stdio.h>

#define N 64000
double a[N], sum;

static void start(double value) {
  double copied[2] = {value, 0};
#pragma omp target teams distribute parallel for firstprivate(copied) nowait depend(out : a)
  for (int i = 0; i < N; i++) a[i] = copied[0] + copied[1] * sin(i);
}

static void expect(double value) {
  if (a[0] != value || a[N - 1] != value) printf("not %g\n", value);
}

static void host_work(void) {
  for (int i = 0; i < 2000; i++) sum += sin(i);
}

int main(int count, char **words) {
  start(1);
  if (count > 1) sum = a[N / 2]; /* race */
#pragma omp taskwait
  expect(1);

  double t0 = omp_get_wtime();
  start(2);
#pragma omp taskwait depend(in : a)
  double t1 = omp_get_wtime();
  host_work();
  double t2 = omp_get_wtime();
  start(3);
#pragma omp task depend(out : sum)
  host_work();
#pragma omp task depend(in : a)
  expect(3);
#pragma omp taskwait
  if (omp_get_wtime() - t2 > t2 - t0 - 0.7 * fmin(t1 - t0, t2 - t1)) puts("no overlap");

#pragma omp taskgroup
  start(4);
  expect(4);
#pragma omp parallel
#pragma omp master
  start(5);
  expect(5);
  start(6);
#pragma omp target update from(a) nowait depend(in : a) depend(out : sum)
#pragma omp taskwait depend(in : sum)
  expect(6);
  start(7);
  puts("done");
}

#include <omp.h>
#include <string.h>
#include <stdio.h>

volatile int go, never;
int plain, lock, count, arrived;
#pragma omp declare target(go, never, plain, lock, count, arrived)

int main(int argc, char **argv) {
  int mode = argc < 2 ? 0 : strcmp(argv[1], "unset") == 0 ? 1 : 2;
#pragma omp target parallel
  {
    if (mode == 1)
      while (!never) continue; // unset
    if (mode == 2)
      while (!plain) continue; // plain
    if (omp_get_thread_num() == 0) {
      double x = 3;
      for (int i = 0; i < 15000000; i++) x = 2 / x;
      go = x > 0;
    }
    while (!go && !never) continue;
    while (__atomic_exchange_n(&lock, 1, __ATOMIC_ACQUIRE)) continue;
    count++;
    __atomic_store_n(&lock, 0, __ATOMIC_RELEASE);
    __atomic_fetch_add(&arrived, 1, __ATOMIC_RELAXED);
  }
  printf("%d %d\n", count, arrived);
}

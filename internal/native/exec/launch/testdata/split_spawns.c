// The same update as a plain loop, and as Athread kernels in three styles.
#include <athread.h>

enum { N = 1 << 17 };
double a[N + 72], b[N + 200];

extern void SLAVE_FUN(strided)(), SLAVE_FUN(blocked)(), SLAVE_FUN(tiled)();

int main(int argc, char **argv) {
  int n = N * argc;
  for (int i = 0; i < N; i++) a[i] = b[i] = i;
#pragma omp target
  for (int i = 0; i < n; i++) a[i] += 0.5 * b[i];
  athread_init();
  athread_spawn(strided, 0);
  athread_join();
  athread_spawn(blocked, 0);
  athread_join();
  athread_spawn(tiled, 0);
  athread_join();
}

// Long serial stretches of every kind, between launches, library calls and readings of the clock.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 256, STEPS = 6 };
static double a[N][N], b[N][N];
static int next[N * N];

static __attribute__((noinline)) double damped(const double *x) { return 0.5 * *x; }

int main(void) {
  unsigned seed = 1;
  double sum = 0, *flat = &a[0][0];
  for (int step = 0; step < STEPS; step++) {
    for (int i = 0; i < N * N; i++) next[i] = (seed = seed * 1664525 + 1013904223) >> 16;
    for (int i = 0; i < N * N; i++) sum += flat[next[i]];
    for (int i = 0; i < N * N; i++) flat[next[i]] += i % 7;
    for (int j = 1; j < N - 1; j++)
      for (int i = 1; i < N - 1; i++)
        if (a[j][i] > 3) b[j][i] = a[j - 1][i] + a[j + 1][i] + a[i][j];
    for (int i = 0; i < N * N; i++) sum += damped(flat + i);
    for (int j = 0; j < N; j++) memcpy(a[j], b[N - 1 - j], 8 * (N - next[j] % 4));
    for (int i = 0, at = 0; i < N * N; i++) sum += flat[at = next[at]];
    if (step % 3 == 0) printf("%.12f %d\n", omp_get_wtime(), rand());
    if (step % 2 == 0) {
#pragma omp target parallel for
      for (int j = 0; j < N; j++) b[j][j] = damped(&a[j][j]);
    }
  }
  printf("%.17g\n", sum);
}

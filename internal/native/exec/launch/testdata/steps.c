// Programs whose two runs are hard to compare. The first argument picks one.
#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 20000 };
static double a[N], b[N];

__attribute__((noinline)) static void relax(void) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < N; i++) a[i] = a[i] / 3 + 1;
}

__attribute__((noinline)) static void set_up(void) {
  for (int i = 0; i < N; i++) a[i] = sin(i) + cos(i) + exp(-i);
}

__attribute__((noinline)) static void smooth(void) {
  for (int i = 1; i < N - 1; i++) b[i] = a[i - 1] + a[i + 1];
  for (int i = 1; i < N - 1; i++) a[i] = b[i] / 2;
}

static void write_sums(int per_thread) {
  double sum = 0, running = 0;
#pragma omp target parallel for reduction(+ : sum) firstprivate(running)
  for (int i = 0; i < N; i++) sum += 1 / (i + 0.3), b[i] = per_thread ? ++running : i;
  FILE *text = fopen("a.txt", "w"), *binary = fopen("b.bin", "w");
  fprintf(text, "sum %.17g after %g s\n", sum, omp_get_wtime());
  fwrite(&sum, sizeof sum, 1, binary);
  fwrite(b, sizeof b, 1, binary);
}

int main(int argc, char **argv) {
  int steps = argc > 2 ? atoi(argv[2]) : 0;
  if (!strcmp(argv[1], "fixed"))
    for (int step = 0; step < steps; step++) relax();
  if (!strcmp(argv[1], "timed"))
    do relax();
    while (omp_get_wtime() < 0.002);
  if (!strcmp(argv[1], "ported")) {
    set_up();
    for (int step = 0; step < steps; step++) { // @ported
      relax();
      relax();
    }
  }
  if (!strcmp(argv[1], "unported")) {
    set_up();
    for (int step = 0; step < steps; step++) smooth(); // @unported
  }
  if (!strcmp(argv[1], "leaves-half-way"))
    for (int step = 0;; step++) {
      for (int field = 0; field < argc; field++) {
        for (int i = 0; i < N / 4; i++) b[i] = a[i] + step;
        if (step < steps) smooth();
      }
      if (step == steps) break;
    }
  if (!strcmp(argv[1], "no-steps"))
    for (int j = 0; j < steps; j++)
      for (int i = 0; i < N / steps; i++) a[j * (N / steps) + i] = sqrt(i + j);
  if (!strcmp(argv[1], "per-thread")) {
    double sum = 0;
#pragma omp target parallel reduction(+ : sum)
    for (int i = 0; i < N; i++) sum += 1 / (i + 0.5);
    printf("%g\n", sum);
  }
  if (!strcmp(argv[1], "files")) write_sums(steps);
}

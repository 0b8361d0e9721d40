/* Upwind advection with a limiter, on a grid with land in it: most accesses are conditional. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { NX = 1000, NY = 768, STEPS = 60 };
typedef double row[NX];

static void advect(char (*sea)[NX], row *u, row *v, row *from, row *to) {
#pragma omp target teams distribute parallel for
  for (int j = 1; j < NY - 1; j++)
    for (int i = 1; i < NX - 1; i++) {
      if (!sea[j][i]) continue;
      double q = from[j][i], change;
      if (u[j][i] > 0)
        change = u[j][i] * (from[j][i - 1] - q);
      else
        change = u[j][i] * (q - from[j][i + 1]);
      if (v[j][i] > 0)
        change += v[j][i] * (from[j - 1][i] - q);
      else
        change += v[j][i] * (q - from[j + 1][i]);
      if (fabs(change) > 0.05) change /= 1 + fabs(change);
      to[j][i] = q + change;
    }
}

int main(void) {
  char(*sea)[NX] = malloc(NY * sizeof *sea);
  row *u = malloc(NY * sizeof *u), *v = malloc(NY * sizeof *v), *a = malloc(NY * sizeof *a), *b = malloc(NY * sizeof *b);
  for (int j = 0; j < NY; j++)
    for (int i = 0; i < NX; i++) {
      sea[j][i] = sin(0.021 * i) * cos(0.033 * j) + 0.3 * sin(0.17 * i + 0.11 * j) < 0.45;
      u[j][i] = 0.4 * sin(0.13 * i + 0.05 * j);
      v[j][i] = 0.4 * cos(0.09 * i - 0.07 * j);
      a[j][i] = b[j][i] = 1 + (i / 20 + j / 20) % 2;
    }
  for (int step = 0; step < STEPS; step += 2) {
    advect(sea, u, v, a, b);
    advect(sea, u, v, b, a);
  }
  double total = 0;
  for (int j = 0; j < NY; j++)
    for (int i = 0; i < NX; i++) total += a[j][i];
  printf("%.12e\n", total);
}

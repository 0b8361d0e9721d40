/* Seven-point diffusion on a 3-D grid. */
#include <stdio.h>
#include <stdlib.h>

enum { NX = 258, NY = 130, NZ = 130, STEPS = 30 };
typedef double plane[NY][NX];

static void relax(plane *from, plane *to) {
#pragma omp target teams distribute parallel for collapse(2)
  for (int k = 1; k < NZ - 1; k++)
    for (int j = 1; j < NY - 1; j++)
      for (int i = 1; i < NX - 1; i++)
        to[k][j][i] = 0.4 * from[k][j][i] + 0.1 * (from[k][j][i - 1] + from[k][j][i + 1] + from[k][j - 1][i] +
                                                   from[k][j + 1][i] + from[k - 1][j][i] + from[k + 1][j][i]);
}

int main(void) {
  plane *a = calloc(NZ, sizeof *a), *b = calloc(NZ, sizeof *b);
  a[NZ / 2][NY / 2][NX / 2] = 1;
  for (int step = 0; step < STEPS; step += 2) {
    relax(a, b);
    relax(b, a);
  }
  printf("%.12e\n", a[NZ / 2][NY / 2][NX / 2]);
}

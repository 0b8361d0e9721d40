/* Smoothing on an unstructured mesh, as a sparse matrix in compressed rows.
   Each cell has five to twelve neighbours, in its own strip and the two beside it. */
#include <stdio.h>
#include <stdlib.h>

enum { CELLS = 400000, STRIP = 640, MOST = 12, STEPS = 40 };

static void smooth(const int *start, const int *neighbour, const double *weight, const double *from, double *to) {
#pragma omp target teams distribute parallel for
  for (int cell = 0; cell < CELLS; cell++) {
    double sum = 0;
    for (int edge = start[cell]; edge < start[cell + 1]; edge++)
      sum += weight[edge] * from[neighbour[edge]];
    to[cell] = sum;
  }
}

int main(void) {
  int *start = malloc((CELLS + 1) * sizeof *start), *neighbour = malloc(CELLS * MOST * sizeof *neighbour), edges = 0;
  double *weight = malloc(CELLS * MOST * sizeof *weight), *a = malloc(CELLS * sizeof *a), *b = malloc(CELLS * sizeof *b);
  unsigned seed = 1;
  for (int cell = 0; cell < CELLS; cell++) {
    seed = seed * 1664525 + 1013904223;
    int count = 5 + (seed >> 29);
    start[cell] = edges;
    for (int n = 0; n < count; n++, edges++) {
      seed = seed * 1664525 + 1013904223;
      neighbour[edges] = (cell + CELLS + (n % 3 - 1) * STRIP + (int)(seed >> 27) - 16) % CELLS;
      weight[edges] = 1.0 / count;
    }
    a[cell] = cell % 1000;
  }
  start[CELLS] = edges;
  for (int step = 0; step < STEPS; step += 2) {
    smooth(start, neighbour, weight, a, b);
    smooth(start, neighbour, weight, b, a);
  }
  printf("%.12e\n", a[CELLS / 2]);
}

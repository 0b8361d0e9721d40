// Plain OpenMP tasks that update their outputs in place, for --protect replicate.
#include <stdio.h>
#include <string.h>

enum { TILES = 4, TILE = 8, N = TILES * TILE, SWEEPS = 20 };
static long grid[N][N], row[TILE], calls;

int main(void) {
#pragma omp target parallel
#pragma omp single
  {
    for (int i = 0; i < N; i += TILE)
      for (int j = 0; j < N; j += TILE) {
#pragma omp task depend(inout : grid[i][j]) // which stands for its tile
        for (int sweep = 0; sweep < SWEEPS; sweep++)
          for (int k = i; k < i + TILE; k++)
            for (int l = j; l < j + TILE; l++) grid[k][l] = 3 * grid[k][l] + k + l;
      }
#pragma omp task depend(in : grid[0][0]) depend(out : row)
    memcpy(row, grid[1], sizeof row);
#pragma omp task depend(inout : row) // this one and the next must run once
    row[0] += ++calls;
#pragma omp task depend(inout : row)
    printf("%ld\n", row[0]++);
  }
  unsigned long sum = calls + row[0];
  for (int i = 0; i < N * N; i++) sum = 31 * sum + grid[i / N][i % N];
  printf("%lu\n", sum);
}

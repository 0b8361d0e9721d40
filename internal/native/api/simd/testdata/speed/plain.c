#include "kernels.h"

enum { TILE = 64 };

void product(void) {
  for (int j0 = 0; j0 < SIDE; j0 += 4 * TILE)
    for (int k0 = 0; k0 < SIDE; k0 += TILE)
      for (int i = 0; i < SIDE; i++)
        for (int k = k0; k < k0 + TILE; k += 4)
          for (int j = j0; j < j0 + 4 * TILE; j++)
            z[i][j] += x[i][k] * y[k][j] + x[i][k + 1] * y[k + 1][j] +
                       x[i][k + 2] * y[k + 2][j] + x[i][k + 3] * y[k + 3][j];
}

void stencil(void) {
  for (int i = 1; i < SIDE - 1; i++)
    for (int j = 8; j < SIDE - 8; j++)
      z[i][j] = 0.25 * (x[i - 1][j] + x[i + 1][j] + x[i][j - 1] + x[i][j + 1]) - x[i][j];
}

void axpy(void) {
  for (int i = 0; i < SIDE; i++)
    for (int j = 0; j < SIDE; j++)
      z[i][j] += 3 * x[i][j];
}

void overlapped(void) { axpy(); }

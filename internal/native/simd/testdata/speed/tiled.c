#include <crts.h>
#include <simd.h>

#include "kernels.h"

enum { LANES = 8, TILE = 64, TILES = SIDE / TILE, ROWS = SIDE / CPES, BLOCK = 4 };
enum { TILE_ROW = TILE * sizeof(double), TILE_GAP = sizeof x[0] - TILE_ROW };

static __thread_local double a[TILE][TILE], b[TILE][TILE], c[TILE][TILE], rows[4][SIDE];

/* Keeps the sums of four rows by two vectors in registers. */
static void multiply_block(int i, int j) {
  doublev8 sums[BLOCK][2], factor, across[2];
  for (int r = 0; r < BLOCK; r++)
    for (int v = 0; v < 2; v++) simd_load(sums[r][v], &c[i + r][j + v * LANES]);
  for (int k = 0; k < TILE; k++) {
    for (int v = 0; v < 2; v++) simd_load(across[v], &b[k][j + v * LANES]);
    for (int r = 0; r < BLOCK; r++) {
      simd_loade(factor, &a[i + r][k]);
      for (int v = 0; v < 2; v++) sums[r][v] = simd_vmad(factor, across[v], sums[r][v]);
    }
  }
  for (int r = 0; r < BLOCK; r++)
    for (int v = 0; v < 2; v++) simd_store(sums[r][v], &c[i + r][j + v * LANES]);
}

void product(void) {
  for (int tile = CRTS_tid; tile < TILES * TILES; tile += CPES) {
    int top = tile / TILES * TILE, left = tile % TILES * TILE;
    CRTS_dma_get_stride(c, &z[top][left], sizeof c, TILE_ROW, TILE_GAP);
    for (int k = 0; k < SIDE; k += TILE) {
      CRTS_dma_get_stride(a, &x[top][k], sizeof a, TILE_ROW, TILE_GAP);
      CRTS_dma_get_stride(b, &y[k][left], sizeof b, TILE_ROW, TILE_GAP);
      for (int i = 0; i < TILE; i += BLOCK)
        for (int j = 0; j < TILE; j += 2 * LANES) multiply_block(i, j);
    }
    CRTS_dma_put_stride(&z[top][left], c, sizeof c, TILE_ROW, TILE_GAP);
  }
}

void stencil(void) {
  int first = CRTS_tid ? CRTS_tid * ROWS : 1, end = CRTS_tid < CPES - 1 ? (CRTS_tid + 1) * ROWS : SIDE - 1;
  for (int i = first - 1; i <= first; i++) CRTS_dma_get(rows[i % 3], x[i], sizeof x[i]);
  for (int i = first; i < end; i++) {
    CRTS_dma_get(rows[(i + 1) % 3], x[i + 1], sizeof x[i]);
    double *above = rows[(i - 1) % 3], *here = rows[i % 3], *below = rows[(i + 1) % 3];
    for (int j = LANES; j < SIDE - LANES; j += LANES) {
      doublev8 north, south, west, east, centre;
      simd_load(north, above + j);
      simd_load(south, below + j);
      simd_loadu(west, here + j - 1);
      simd_loadu(east, here + j + 1);
      simd_load(centre, here + j);
      simd_store(0.25 * (north + south + west + east) - centre, rows[3] + j);
    }
    CRTS_dma_put(z[i] + LANES, rows[3] + LANES, (SIDE - 2 * LANES) * sizeof(double));
  }
}

void axpy(void) {
  for (int i = CRTS_tid * ROWS; i < (CRTS_tid + 1) * ROWS; i++) {
    CRTS_dma_get(rows[0], x[i], sizeof x[i]);
    CRTS_dma_get(rows[1], z[i], sizeof z[i]);
    for (int j = 0; j < SIDE; j += LANES) {
      doublev8 from, to;
      simd_load(from, rows[0] + j);
      simd_load(to, rows[1] + j);
      simd_store(to + 3 * from, rows[1] + j);
    }
    CRTS_dma_put(z[i], rows[1], sizeof z[i]);
  }
}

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
      factor = a[i + r][k];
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

static void add_row(double *sums, double *terms) {
  for (int j = 0; j < SIDE; j += LANES) {
    doublev8 from, to;
    simd_load(from, terms + j);
    simd_load(to, sums + j);
    simd_store(to + 3 * from, sums + j);
  }
}

void axpy(void) {
  for (int i = CRTS_tid * ROWS; i < (CRTS_tid + 1) * ROWS; i++) {
    CRTS_dma_get(rows[0], x[i], sizeof x[i]);
    CRTS_dma_get(rows[1], z[i], sizeof z[i]);
    add_row(rows[1], rows[0]);
    CRTS_dma_put(z[i], rows[1], sizeof z[i]);
  }
}

/* axpy again, which gets the next rows while it works on these. */
void overlapped(void) {
  static __thread_local crts_rply_t got[2], put;
  int first = CRTS_tid * ROWS;
  put = 0;
  for (int next = 0; next <= ROWS; next++) {
    int filled = next % 2, ready = 1 - filled;
    if (next > 1) CRTS_dma_wait_value(&put, next - 1);
    if (next < ROWS) {
      got[filled] = 0;
      CRTS_dma_iget(rows[filled], x[first + next], sizeof x[0], &got[filled]);
      CRTS_dma_iget(rows[2 + filled], z[first + next], sizeof z[0], &got[filled]);
    }
    if (next > 0) {
      CRTS_dma_wait_value(&got[ready], 2);
      add_row(rows[2 + ready], rows[ready]);
      CRTS_dma_iput(z[first + next - 1], rows[2 + ready], sizeof z[0], &put);
    }
  }
  CRTS_dma_wait_value(&put, ROWS);
}

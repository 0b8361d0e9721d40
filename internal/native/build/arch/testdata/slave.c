#include <crts.h>
#include <simd.h>
#include <stdlib.h>

extern int mistake, drawn[64];
extern double sums[64], in[64];
extern void (*callback)(void);
__thread_local double row[16] __attribute__((aligned(64))), *second_half = row + 8;

void work(void *unused) {
  double spare[9000] __attribute__((aligned(64))), tile[8] __attribute__((aligned(64)));
  CRTS_dma_get(spare, in + 16, sizeof tile);
  CRTS_dma_get(tile, in, sizeof tile + 8 * (mistake == 'b'));
  CRTS_dma_get(second_half, in + 8, sizeof tile);
  doublev8 a, b, c;
  simd_load(a, tile);
  simd_load(b, row + 8);
  simd_load(c, spare);
  simd_store(simd_vmad(a, b, c), tile);
  int draw = rand();
  CRTS_dma_put(&sums[_PEN], &tile[7], sizeof tile[7]);
  CRTS_dma_put(&drawn[_PEN], &draw, sizeof draw);
  if (mistake == 'h') callback();
}

// Tiles of 128 bytes pay a DMA's latency for next to nothing. -DFOLLOWED makes them 4 KB.
#include <omnicopy.h>
#include <stdio.h>

#ifdef FOLLOWED
enum { N = 1 << 18, TILE = 512 };
#else
enum { N = 1 << 18, TILE = 16 };
#endif
_Alignas(128) double field[N];

int main(void) {
  for (int step = 0; step < 3; step++) {
#pragma omp target teams distribute parallel for
    for (int at = 0; at < N; at += TILE) {
      double tile[TILE];
      omnicopy(tile, field + at, sizeof tile);
#pragma omp simd
      for (int i = 0; i < TILE; i++)
        tile[i] = 0.5 * tile[i] + 1;
      omnicopy(field + at, tile, sizeof tile);
    }
  }
  printf("field %g\n", field[7]);
}

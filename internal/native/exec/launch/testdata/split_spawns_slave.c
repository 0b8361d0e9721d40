#include <slave.h>

enum { N = 1 << 17, TILE = 512 };
extern double a[], b[];

void strided(void) {
  for (int i = _PEN; i < N; i += 64) a[i] += 0.5 * b[i];
}

void blocked(void) {
  for (int i = N / 64 * _PEN, end = i + N / 64; i < end; i++) a[i] += 0.5 * b[i];
}

void tiled(void) {
  double x[TILE], y[TILE];
  for (int at = _PEN * TILE; at < N; at += 64 * TILE) {
    athread_dma_get(x, a + at, sizeof x);
    athread_dma_get(y, b + at, sizeof y);
    for (int i = 0; i < TILE; i++) x[i] += 0.5 * y[i];
    athread_dma_put(a + at, x, sizeof x);
  }
}

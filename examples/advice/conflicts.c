// Six arrays of a power of two fall into the same sets. -DFOLLOWED staggers them.
#include <stdio.h>

#ifdef FOLLOWED
enum { N = 1 << 16, PAD = 64 };
#else
enum { N = 1 << 16, PAD = 0 };
#endif
double u[N + PAD], v[N + PAD], w[N + PAD], p[N + PAD], q[N + PAD], energy[N + PAD];

int main(void) {
  u[7] = 2, p[7] = 3, q[7] = 4;
  for (int step = 0; step < 3; step++) {
#pragma omp target teams distribute parallel for
    for (int i = 0; i < N; i++)
      energy[i] = u[i] * u[i] + v[i] * v[i] + w[i] * w[i] + p[i] * q[i];
  }
  printf("energy %g\n", energy[7]);
}

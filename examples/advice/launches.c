// A region for every short sweep. -DFOLLOWED sweeps inside one region.
#include <stdio.h>

enum { SWEEPS = 400, N = 2048 };
_Alignas(256) double field[N];

int main(void) {
#ifdef FOLLOWED
#pragma omp target parallel
#endif
  for (int sweep = 0; sweep < SWEEPS; sweep++) {
#ifdef FOLLOWED
#pragma omp for
#else
#pragma omp target parallel for
#endif
    for (int i = 0; i < N; i++)
      field[i] = 0.5 * field[i] + 1;
  }
  printf("field %g\n", field[7]);
}

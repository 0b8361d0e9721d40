/* At one late step each, a block is a little too short or a value is not set, though all addresses stay the same. */
#include <stdio.h>
#include <stdlib.h>

enum { LARGE = 4000, SMALL = 100, SERIAL = 60000 };

#pragma omp declare target
__attribute__((noinline)) static void copy(double *to, const double *from) { *to = *from; }
__attribute__((noinline)) static double twice(const double *scale) { return 2 * scale[0]; }
#pragma omp end declare target

int main(void) {
  double total = 0, result[4], spare[4], given;
  for (int step = 0; step < 24; step++) {
    double *large = malloc((LARGE - (step == 12)) * sizeof *large);
    double *small = malloc((SMALL - (step == 15)) * sizeof *small);
    double *serial = malloc((SERIAL - (step == 18)) * sizeof *serial);
#pragma omp target parallel for
    for (int i = 0; i < LARGE; i++) large[i] = i;
#pragma omp target parallel for
    for (int i = 0; i < SMALL; i++) small[i] = i;
    given = step == 21 ? spare[0] : 1;
#pragma omp target parallel for map(result, spare, given)
    for (int i = 0; i < 4; i++) {
      double scale[2];
      copy(&spare[i], &scale[1]);
      copy(&scale[0], &given);
      result[i] = twice(scale);
    }
    for (int i = 0; i < SERIAL; i++) serial[i] = i;
    total += large[7] + small[7] + serial[7];
    free(large);
    free(small);
    free(serial);
  }
  printf("%g\n", total);
}

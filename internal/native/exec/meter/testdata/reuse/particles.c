/* Particles that drift through a field, so that no step gathers from the same cells as another. */
#include <stdio.h>

enum { CELLS = 1 << 16, PARTICLES = 20000, STEPS = 300 };

static double field[CELLS], energy[PARTICLES];
static unsigned cell[PARTICLES];

int main(void) {
  for (int i = 0; i < CELLS; i++) field[i] = i % 7;
  for (int i = 0; i < PARTICLES; i++) cell[i] = 3 * i;
  for (int step = 0; step < STEPS; step++) {
#pragma omp target parallel for
    for (int i = 0; i < PARTICLES; i++) {
      energy[i] += field[cell[i]];
      cell[i] = (cell[i] + 1 + i % 3) % CELLS;
    }
    for (int i = 0; i < PARTICLES; i++) field[cell[i]] += 1e-3;
  }
  printf("%.12e\n", energy[PARTICLES / 2]);
}

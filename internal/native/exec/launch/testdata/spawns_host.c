/* Spawns whose indexes, sizes and reply words change late. The arguments are a seed, the CPEs, and a late mistake. */
#include <crts.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "spawns.h"

extern void SLAVE_FUN(blocking)(job *), SLAVE_FUN(overlapped)(job *), SLAVE_FUN(polling)(job *);
extern void SLAVE_FUN(calling)(job *), SLAVE_FUN(sharing)(job *);

static unsigned seed;
static int draw(int below) { return (seed = seed * 1664525 + 1013904223) / 256 % below; }

static double first[CELLS] __attribute__((aligned(128)));
static int order[TILES];
void *kept;

#define RUN(kernel) (athread_spawn(kernel, &j), athread_join(), swap = j.from, j.from = j.to, j.to = swap)

int main(int argc, char **argv) {
  seed = atoi(argv[1]);
  const char *mistake = argc > 3 ? argv[3] : "";
  double *second = calloc(1 << 18, 1), *swap;
  job j = {first, second, order, TILES, atoi(argv[2]), -1, -1};
  for (int i = 0; i < CELLS; i++) first[i] = draw(100);
  for (int t = 0; t < TILES; t++) order[t] = draw(TILES);
  CRTS_init();
  for (int step = 0; step < 36; step++) {
    int change = step < 8 ? -1 : draw(12);
    j.primed = change == 0 ? draw(TILES) : -1;
    if (change == 1) order[draw(TILES)] = draw(TILES);
    if (change == 2) j.tiles = TILES - draw(2);
    if (step == 33 && !strcmp(mistake, "hasty")) j.hasty = 150;
    if (step == 33 && !strcmp(mistake, "shrunk")) { /* the smaller block has the same address */
      free(second);
      kept = malloc(sizeof first - 1024);
    }
    RUN(blocking), RUN(overlapped), RUN(polling), RUN(calling);
    if (j.cpes == 64) RUN(sharing), RUN(sharing);
    double sum = 0;
    for (int i = 0; i < CELLS; i += 7) sum += first[i];
    printf("%a\n", sum);
  }
}

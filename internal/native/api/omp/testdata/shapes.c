/* Prints the teams that each form of region gets: threads@first CPE. */
#include "check.h"

int swgomp_get_cpe_num(void);

enum { MOST = 20 };
static int sizes[MOST], heads[MOST];

static void note(void) {
#pragma omp master
  sizes[omp_get_team_num()] = omp_get_num_threads(), heads[omp_get_team_num()] = swgomp_get_cpe_num();
#pragma omp barrier
}

static void show(const char *name) {
  printf("%s:", name);
  for (int i = 0; i < MOST && sizes[i]; i++) printf(" %d@%d", sizes[i], heads[i]);
  puts("");
  memset(sizes, 0, sizeof sizes);
}

#define TEAMS(...)                    \
  PRAGMA(omp target teams __VA_ARGS__) \
  PRAGMA(omp parallel)                \
  note();                             \
  show("teams(" #__VA_ARGS__ ")");

int main(void) {
#pragma omp target
  note();
  show("bare");
#pragma omp target parallel
  note();
  show("parallel");
#pragma omp target parallel num_threads(70)
  note();
  show("num_threads(70)");
#pragma omp target parallel num_threads(11)
  if (omp_get_thread_num() == 9) {
#pragma omp parallel
    if (omp_get_level() == 2 && omp_get_active_level() == 1 && omp_get_team_size(1) == 11 && omp_get_ancestor_thread_num(1) == 9) note();
  }
  show("nested");
  TEAMS()
  TEAMS(num_teams(3))
  TEAMS(num_teams(2) thread_limit(5))
  TEAMS(num_teams(10))

  omp_sched_t kind;
  int chunk;
  omp_get_schedule(&kind, &chunk);
  printf("schedule: %d,%d\n", kind, chunk);
}

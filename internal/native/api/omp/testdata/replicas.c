// A wrong version is outvoted, or picked by a vote of the program's own.
#include <swrun_tasks.h>

#include "check.h"

enum { N = 10 };

static int ran_on[3], runs;

static void twice(void *argument, void *out) {
  double *x = out;
  for (int i = 0; i < N; i++) x[i] = 2 * x[i] + *(int *)argument;
  int run;
#pragma omp atomic capture
  run = runs++;
  if (run < 3) ran_on[run] = omp_get_thread_num();
}

static void wrong(void *argument, void *out) {
  twice(argument, out);
  ((double *)out)[3] += 1 + omp_get_thread_num();
}

static int the_first(void *argument, void *copies) { return 0; }

int main(int argc, char **argv) {
  static double kept[N];
#pragma omp target parallel map(runs)
#pragma omp single
  {
    const swrun_replica versions[] = {wrong, twice, twice};
    double local[N] = {[3] = 5};
    int add = 1;
    CHECK(swrun_replicate(3, SWRUN_SPATIAL, &add, local, sizeof *local, N, versions, 3, NULL) && local[3] == 11 && local[9] == 1);
    CHECK(ran_on[0] != ran_on[1] && ran_on[1] != ran_on[2] && ran_on[0] != ran_on[2]);
    CHECK(!swrun_replicate(5, SWRUN_TEMPORAL, &add, kept, sizeof *kept, N, versions + 1, 1, NULL) && kept[3] == 1 && runs == 8);
    CHECK(swrun_replicate(2, 0, &add, kept, sizeof *kept, N, versions, 2, the_first) && kept[3] > 3);
    if (argc > 1) swrun_replicate(2, 0, &add, kept, sizeof *kept, N, versions, 2, NULL);
  }
  puts("done");
}

// Multi-core code with no target construct, for --offload-parallel.
#include <stdlib.h>

#include "check.h"

static int seed = 1;
#pragma omp threadprivate(seed)

int elsewhere(int i);

int main(void) {
  int most = omp_get_max_threads(), *counts = calloc(most, sizeof *counts), sum = 0, threads = 0;
  seed = 7;
#pragma omp parallel copyin(seed)
  {
    counts[omp_get_thread_num()] = seed++;
#pragma omp single
    threads = omp_get_num_threads();
  }
  CHECK(threads == most && counts[0] == 7 && counts[most - 1] == 7 && seed == 8);

#pragma omp parallel for schedule(dynamic) reduction(+ : sum) num_threads(5)
  for (int i = 0; i < 100; i++) sum += elsewhere(i);
  CHECK(sum == 9900);
  printf("%d threads\n", threads);
}

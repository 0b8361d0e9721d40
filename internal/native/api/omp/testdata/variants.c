// Prints the version of each call: in the warm-up, after it, and when it is forced.
#include <omnicopy.h>
#include <swrun_tasks.h>

#include "check.h"

enum { ROWS = 64, N = 8192 };

static double from[ROWS][N], to[ROWS];

static double scattered(const double *row) {
  double sum = 0;
  for (int i = 0; i < N / 8; i++) sum += row[i * 2053 % N];
  return sum;
}

static void plain(void *rows) {
  for (int j = 0; j < *(int *)rows; j++) to[j] = scattered(from[j]);
}

static void cached(void *rows) {
  int n = *(int *)rows;
#pragma omp target parallel for
  for (int j = 0; j < n; j++) to[j] = scattered(from[j]);
}

static void copied(void *rows) {
  int n = *(int *)rows;
#pragma omp target parallel for
  for (int j = 0; j < n; j++) {
    double row[N];
    omnicopy(row, from[j], sizeof row);
    to[j] = scattered(row);
  }
}

static swrun_handle declare(const char *rules) {
  swrun_handle gather = swrun_variants("gather", rules);
  swrun_variant(gather, "plain", SWRUN_ON_MPE, plain);
  swrun_variant(gather, "cache", SWRUN_ON_CPES, cached);
  swrun_variant(gather, "dma", SWRUN_ON_CPES, copied);
  return gather;
}

int main(int argc, char **argv) {
  int rows = ROWS;
  swrun_handle gather = declare(argv[argc - 1]);
  for (int i = 0; i < 7; i++) printf("%d", swrun_variants_call(gather, &rows));
  swrun_variants_force(gather, "cache");
  printf(" %d\n", swrun_variants_call(gather, &rows));
}

// Mistakes in target regions. An argument names one; with none, all their mended twins run.
// The line of a finding ends with the name of its case.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 1000 };
double before[N], global[N], after[N], out[N];
int index_of[N];
static int wrong; // 1 in the case that is asked for

#pragma omp declare target
__attribute__((noipa)) static double times(const double *factor, double x) {
  return *factor * x; // private_argument
}
__attribute__((noipa)) static void fill(double *to, int n) {
  for (int i = 0; i < n; i++) to[i] = i;
}
#pragma omp end declare target

static void private_scalar(void) {
  double scale = 0;
  if (wrong) {
#pragma omp target teams distribute parallel for private(scale)
    for (int i = 0; i < N; i++) out[i] = i * scale; // private_scalar
  }
#pragma omp target teams distribute parallel for firstprivate(scale)
  for (int i = 0; i < N; i++) out[i] = i * scale;
}

static void private_bound(void) {
  int levels = 3;
  if (wrong) {
#pragma omp target teams distribute parallel for private(levels)
    for (int i = 0; i < N; i++)
      for (int k = 0; k < levels && k < 4; k++) out[i] += k; // private_bound
  }
}

static void private_sum(void) {
  double total = 0;
  if (wrong) {
#pragma omp target parallel for private(total)
    for (int i = 0; i < N; i++) total += global[i]; // private_sum
  }
#pragma omp target parallel for reduction(+ : total) map(total)
  for (int i = 0; i < N; i++) total += global[i];
  out[0] = total;
}

static void private_array(void) {
  double weights[40] = {1, 2, 3};
  int set = wrong ? 39 : 40;
#pragma omp target teams distribute parallel for private(weights)
  for (int i = 0; i < N; i++) {
    fill(weights, set);
    out[i] = 2 * weights[i % 40]; // private_array
  }
}

static void private_argument(void) {
  double factor = 2;
  int sets = !wrong;
#pragma omp target teams distribute parallel for private(factor)
  for (int i = 0; i < N; i++) {
    if (sets) factor = 3;
    out[i] = times(&factor, i);
  }
}

static void one_branch(void) {
  int from = wrong ? 5 : 0;
#pragma omp target teams distribute parallel for
  for (int i = 0; i < N; i++) {
    double rate;
    if (i >= from) rate = global[i] + 1;
    out[i] = rate * 3; // one_branch
  }
}

static void local_counts(void) {
  int cleared = wrong ? 8 : 16;
#pragma omp target teams distribute parallel for
  for (int i = 0; i < 64; i++) {
    int counts[16];
    for (int k = 0; k < cleared; k++) counts[k] = 0;
    for (int k = 0; k < 100; k++) counts[index_of[k] % 16]++; // local_counts
    out[i] = counts[i % 8];
  }
}

static void sized_at_run_time(void) {
  int n = 20 + index_of[1], set = n - wrong;
#pragma omp target teams distribute parallel for
  for (int i = 0; i < 64; i++) {
    double column[n], sum = 0;
    fill(column, set);
    for (int k = 0; k < n; k++) sum += column[k]; // sized_at_run_time
    out[i] = sum;
  }
}

// None of this uses an unset value.
static void copies(void) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < 64; i++) {
    struct { double set, unset[40]; } a, b;
    double tile[32], copy[32], last, kept[4], best;
    int have = 0, at;
    a.set = i;
    b = a;
    fill(tile, 8);
    for (int k = 0; k < 32; k++) copy[k] = tile[k];
    for (int k = 0; k < 8; k++) {
      if (k > 0 && copy[k] > last) out[i] += last;
      if (k > 0) out[i] += kept[i % 4];
      if (!have || copy[k] > best) best = copy[k], at = k, have = 1;
      last = kept[i % 4] = copy[k];
    }
    out[i] += b.set + copy[i % 8] + tile[at];
  }
}

static void lost_reduction(void) {
  double sum = 0;
  if (wrong) {
#pragma omp target
#pragma omp teams distribute parallel for reduction(+ : sum) // lost_reduction
    for (int i = 0; i < N; i++) sum += global[i];
    out[0] = sum;
  }
#pragma omp target map(sum)
#pragma omp teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < N; i++) sum += global[i];
  out[0] = sum;
}

static void lost_answer(void) {
  double answer = 0, scratch = 0;
  if (wrong) {
#pragma omp target
    answer = 2 * global[3]; // lost_answer
    out[0] = answer;
  }
#pragma omp target
  {
    scratch = 2 * global[3];
    out[1] = scratch;
  }
  out[2] = scratch;
}

static void past_global(void) {
  int n = N + 24 * wrong;
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++) global[i] = 2; // past_global
}

static void past_heap(void) {
  double *block = malloc(N * sizeof *block);
  int n = N + wrong;
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++) block[i] = i; // past_heap
  out[0] = block[3];
  free(block);
}

static void adds_past_heap(void) {
  double *block = calloc(N, sizeof *block);
  int n = N + wrong;
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++) block[i] += i; // adds_past_heap
  out[0] = block[3];
  free(block);
}

static void before_heap(void) {
  double *first = calloc(N, sizeof *first), *block = calloc(N, sizeof *block);
  int from = !wrong;
#pragma omp target teams distribute parallel for
  for (int i = from; i < N; i++) first[i] = block[i - 1]; // before_heap
  out[0] = first[5];
  free(first), free(block);
}

static void past_small_block(void) {
  int n = 5 + index_of[0], set = n + wrong;
  double *block = malloc(n * sizeof *block);
#pragma omp target
  for (int i = 0; i < set; i++) block[i] = i; // past_small_block
  out[0] = block[3];
}

static void past_local(void) {
  int n = 8 + wrong;
#pragma omp target teams distribute parallel for
  for (int i = 0; i < 64; i++) {
    struct { double room[8]; } below = {{0}};
    double row[8];
    for (int k = 0; k < 8; k++) row[k] = global[k];
    for (int k = 0; k < n; k++) below.room[k % 8] += row[k]; // past_local
    out[i] = below.room[i % 8];
  }
}

static void scatter_heap(void) {
  double *block = calloc(N, sizeof *block), *next = calloc(N, sizeof *next);
  index_of[500] += wrong * 700;
#pragma omp target teams distribute parallel for
  for (int i = 0; i < N; i++) block[index_of[i]] = i; // scatter_heap
  out[0] = block[1] + next[1];
}

static void gather_global(void) {
  index_of[500] += wrong * 700;
#pragma omp target teams distribute parallel for
  for (int i = 0; i < N; i++) out[i] = global[index_of[i]]; // gather_global
}

static void past_by_memset(void) {
  double *block = malloc(N * sizeof *block);
  memset(block, 1, (N + wrong) * sizeof *block); // past_by_memset
  out[0] = times(block, 1);
  free(block);
}

// Rows that lie evenly apart are still blocks of their own.
static void rows(void) {
  double *row[64];
  for (int i = 0; i < 64; i++) row[i] = malloc(4 * sizeof **row);
#pragma omp target
  for (int i = 0; i < 64; i++) fill(row[i], 4);
  for (int i = 0; i < 64; i++) out[i] = row[i][3];
  for (int i = 0; i < 64; i++) free(row[i]);
}

int main(int argc, char **argv) {
  for (int i = 0; i < N; i++) index_of[i] = i, before[i] = global[i] = after[i] = 1;
#define CASE(name) \
  if (wrong = argc > 1, !wrong || !strcmp(argv[1], #name)) name();
  CASE(private_scalar) CASE(private_bound) CASE(private_sum) CASE(private_array) CASE(private_argument)
  CASE(one_branch) CASE(local_counts) CASE(sized_at_run_time) CASE(copies) CASE(lost_reduction) CASE(lost_answer)
  CASE(past_global) CASE(past_heap) CASE(before_heap) CASE(past_small_block) CASE(past_local) CASE(scatter_heap)
  CASE(gather_global) CASE(past_by_memset) CASE(adds_past_heap) CASE(rows)
}

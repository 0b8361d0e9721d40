/* Times plain loops on the MPE, and the CPEs' branches, vectors and uncached accesses. */
#include <crts.h>
#include <string.h>

#include "bench.h"
#include "branches.h"
#include "files.h"

extern void SLAVE_FUN(on_cpe)(), SLAVE_FUN(triad)();
void sparse_product(int rows, const int *offsets, const int *columns, const double *values, const double *x, double *b);

double results[CPES];
static struct job job;
static unsigned long now(void) { return CRTS_time_cycle(); }
static const double MPE_HZ = 2.1e9;

static void *zeros(long bytes) { return memset(or_fail(malloc(bytes), "malloc"), 0, bytes); }

__attribute__((noipa)) static unsigned short column(const unsigned short *row, const unsigned short *first, long n) {
  unsigned short sum = 0;
  for (long k = 0; k < n; k++) sum += row[k] * first[k * n];
  return sum;
}

static void column_walks(void) {
  enum { COLUMNS = 16 };
  FILE *out = create("sw26010pro-column-walk.csv", "n,cycles");
  for (long n = 64; n <= 4096; n *= 2) {
    unsigned short *row = zeros(2 * n), *matrix = zeros(2 * n * n);
    column(row, matrix, n);
    unsigned long start = now();
    for (int j = 0; j < COLUMNS; j++) column(row, matrix + j, n);
    fprintf(out, "%ld,%.2f\n", n, (double)(now() - start) / (COLUMNS * n));
    free(row);
    free(matrix);
  }
  finish(out);
}

/* The figure is for 200 products, of which one is timed. */
static void sparse_products(void) {
  enum { LENGTH = 7, PRODUCTS = 200 };
  FILE *out = create("sw26010pro-spmv.csv", "rows,entries,mpe_seconds");
  for (int rows = 2000; rows <= 200000; rows *= 10) {
    int *offsets = zeros(4L * (rows + 1)), *columns = zeros(4L * rows * LENGTH);
    double *values = zeros(8L * rows * LENGTH), *x = zeros(8L * rows), *b = zeros(8L * rows);
    for (int i = 0; i <= rows; i++) offsets[i] = i * LENGTH;
    for (int e = 0; e < rows * LENGTH; e++) columns[e] = e % LENGTH ? rand() % rows : e / LENGTH;
    sparse_product(rows, offsets, columns, values, x, b);
    unsigned long start = now();
    sparse_product(rows, offsets, columns, values, x, b);
    fprintf(out, "%d,%d,%.5g\n", rows, rows * LENGTH, PRODUCTS * (now() - start) / MPE_HZ);
    free(offsets), free(columns), free(values), free(x), free(b);
  }
  finish(out);
}

static void instructions(void) {
  static const char *const names[CORE_CASES] = {"branch", "mispredict", "vector_div", "vector_sqrt"};
  FILE *out = create("sw26010pro-branches-and-vectors.csv", "core,instruction,cycles");
  for (job.which = 0; job.which < CORE_CASES; job.which++) {
    athread_spawn(on_cpe, &job);
    athread_join();
    fprintf(out, "cpe,%s,%.2f\n", names[job.which], results[0]);
  }
  fprintf(out, "mpe,branch,%.2f\nmpe,mispredict,%.2f\n", time_branch(now), time_mispredict(now));
  finish(out);
}

static void uncached(void) {
  FILE *out = create("sw26010pro-gld.csv", "cpes,uncached_gb_per_s");
  job.pitch = 64 << 10;
  long bytes = 3 * CPES * job.pitch;
  char *block = memset(or_fail(libc_uncached_malloc(bytes + LINE), "malloc"), 0, bytes + LINE);
  job.memory = block + -(unsigned long)block % LINE;
  unsigned long start = now();
  athread_spawn(triad, &job);
  athread_join();
  fprintf(out, "%d,%.4g\n", CPES, bytes / ((now() - start) / MPE_HZ) / 1e9);
  finish(out);
}

int main(void) {
  CRTS_init();
  column_walks();
  sparse_products();
  instructions();
  uncached();
  return 0;
}

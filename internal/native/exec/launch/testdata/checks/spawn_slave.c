// The line of a finding ends with the name of its case.
#include <crts.h>
#include <simd.h>
#include <string.h>

#define APART __attribute__((noipa)) static

extern double in[], out[];
__thread_local double x[32], y[32], z[32], loose[64], tight[64] __attribute__((aligned(64)));
__thread_local crts_rply_t sent, arrived;

APART void count_up(double *to, int n) {
  for (int i = 0; i < n; i++) to[i] = i; // past_by_pointer past_ldm_block
}

APART void fresh_ldm(int wrong) {
  double *sums = ldm_malloc(256 * sizeof *sums);
  if (!wrong) memset(sums, 0, 256 * sizeof *sums);
  for (int i = 0; i < 256; i++) sums[i] += 1; // fresh_ldm
  CRTS_dma_put(out + 64 * CRTS_tid, sums, 64);
  ldm_free(sums, 256 * sizeof *sums);
}

// A put may carry what is unset.
APART void short_get(int wrong) {
  float tile[128];
  CRTS_dma_get(tile, in, 256 - 8 * wrong);
  for (int i = 0; i < 64; i++) tile[i] *= 2; // short_get
  CRTS_dma_put(out + 64 * CRTS_tid, tile, 512);
}

APART void fresh_vectors(int wrong) {
  double sums[64] __attribute__((aligned(64)));
  doublev8 v;
  count_up(sums, wrong ? 56 : 60);
  for (int i = 0; i < 64; i += 8) {
    simd_load(v, sums + i);
    simd_store(v + v, sums + i); // fresh_vectors
  }
  CRTS_dma_put(out + 64 * CRTS_tid, sums, 512);
}

APART void past_static(int wrong) {
  for (int i = 0; i < 32; i++) x[i] = z[i] = 1;
  for (int i = 0; i < 32 + 8 * wrong; i++) y[i] = 0; // past_static
}

APART void past_by_pointer(int wrong) { count_up(y, 32 + wrong); }

APART void past_ldm_block(int wrong) {
  double *first = ldm_malloc(256), *second = ldm_malloc(256);
  count_up(first, 32 + wrong);
  ldm_free(first, 256), ldm_free(second, 256);
}

APART void not_aligned(int wrong) {
  doublev8 v;
  simd_load(v, tight);
  if (wrong) simd_store(v, loose); // not_aligned
}

APART void large_frame(int wrong) { // large_frame
  double huge[40000], small[1000];
  count_up(huge, wrong), count_up(small, wrong);
}

APART void large_at_run_time(int wrong) {
  double column[1 + 50000 * wrong]; // large_at_run_time
  count_up(column, 1);
}

// What arrives before its buffer is allocated is still there.
APART void early_arrival(int wrong) {
  double *buffer = ldm_malloc(64), seven = 7;
  if (CRTS_tid != 0) ldm_free(buffer, 64);
  CRTS_ssync_array();
  if (CRTS_tid == 0) {
    CRTS_rma_iput(&seven, &sent, 8, 1, buffer, &arrived);
    CRTS_rma_wait_value(&sent, 1);
    ldm_free(buffer, 64);
  } else if (CRTS_tid == 1) {
    CRTS_rma_wait_value(&arrived, 1);
    buffer = ldm_malloc(64);
    out[64] = buffer[0] * (1 + wrong);
    ldm_free(buffer, 64);
  }
}

void kernel(const char *name) {
#define CASE(case) \
  if (!name || !strcmp(name, #case)) case(name != NULL);
  CASE(fresh_ldm) CASE(short_get) CASE(fresh_vectors) CASE(past_static) CASE(past_by_pointer) CASE(past_ldm_block)
  CASE(not_aligned) CASE(large_at_run_time) CASE(early_arrival)
  if (name) CASE(large_frame)
}

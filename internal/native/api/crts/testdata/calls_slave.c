#include <crts.h>

#include "cases.h"

extern void *pointers[2 * CPES];
extern long numbers[2 * CPES];
extern __uncached volatile int released;
extern __uncached long guarded;
extern volatile double one, three;

__thread_local long row[N], other[N];
__thread_local crts_rply_t reply, arrived;

void addresses(void) {
  pointers[_MYID] = row;
  numbers[_MYID] = (long)row;
  flush_slave_cache();
  CRTS_ssync_array();
  EXPECT(pointers[_MYID ^ 1] == row && numbers[_MYID ^ 1] == (long)row);
}

static long *scratch, scratch_number, *on_stack;
static int *in_shared;
__thread_local_share int slices[8];

static __attribute__((noipa)) long load(long address) { return *(long *)address; }

void shared_pointer(void) {
  long local = 0;
  scratch = ldm_malloc(N * sizeof(long));
  scratch_number = (long)scratch + 8;
  on_stack = &local;
  in_shared = slices;
  CRTS_ssync_array();
  for (int i = 0; i < N; i++) scratch[i] = _PEN + i;
  *on_stack = _PEN;
  in_shared[CRTS_spc_tid % 8] = _PEN;
  CRTS_ssync_array();
  EXPECT(scratch[3] == _PEN + 3 && load(scratch_number) == _PEN + 1 && local == _PEN);
  EXPECT(slices[CRTS_spc_tid % 8] == _PEN);
  ldm_free(scratch, N * sizeof(long));
}

/* Only the odd CPEs have a block, and tell their neighbours where. */
void handed_over(void) {
  static __thread_local long *block;
  reply = arrived = 0;
  CRTS_ssync_array();
  if (_PEN % 2) {
    block = ldm_malloc(64);
    CRTS_rma_put(&block, 8, _PEN - 1, &block, &arrived);
    CRTS_rma_wait_value(&arrived, 1);
    EXPECT(*block == _PEN - 1);
    ldm_free(block, 64);
  } else {
    CRTS_rma_wait_value(&arrived, 1);
    row[0] = _PEN;
    CRTS_rma_put(row, 8, _PEN + 1, block, &arrived);
  }
}

/* Each transfer needs the one before it, and the CPE waits only for the last. */
void fences(void) {
  reply = arrived = 0;
  unsigned long start = CRTS_stime_cycle();
  CRTS_dma_iget(row, in[_PEN], sizeof row, &reply);
  CRTS_dma_barrier();
  unsigned long issued = CRTS_stime_cycle();
  CRTS_dma_iput(out[CPES + _PEN], row, sizeof row, &reply);
  CRTS_dma_barrier();
  CRTS_dma_iget(other, out[CPES + _PEN], sizeof other, &arrived);
  CRTS_dma_wait_value(&arrived, 1);
  EXPECT(reply == 2 && row[1] == other[1] && 10 * (issued - start) < CRTS_stime_cycle() - start);

  arrived = 0;
  CRTS_ssync_array();
  CRTS_dma_iget(row, in[_PEN ^ 1], sizeof row, &reply);
  CRTS_rma_all_barrier();
  CRTS_rma_put(row, sizeof row, _PEN ^ 1, other, &arrived);
  CRTS_rma_wait_value(&arrived, 1);
  CRTS_dma_put(out[_PEN], other, sizeof other);
}

void held(void) {
  while (!released) continue;
}

void quick(void *round) { out[CPES * _CGN + _PEN][0] = (long)round; }

void private_heap(void) {
  void *first = libc_aligned_malloc(1 << 20);
  EXPECT(first && !malloc(1 << 20));
  libc_aligned_free(first);
  EXPECT((first = malloc(3 << 19)));
  free(first);
}

void rounds(void *up) { EXPECT((one / three > 1. / 3) == (up != 0)); }
void rounds_up(void) { SET_round_mode(3); }

void counts(void) {
  EXPECT(athread_smutex_lock_node_all() == 0);
  guarded++;
  athread_smutex_unlock_node_all();
}

/* With no flush, this is right only if the pointer is uncached. */
void views(void) {
  long *words = numbers;
  set_ptr_uncached((void **)&words);
  words[_PEN] = _PEN;
  CRTS_ssync_array();
  EXPECT(words[_PEN ^ 1] == (_PEN ^ 1));
  CRTS_ssync_array();
  set_ptr_cached((void **)&words);
}

static unsigned long time_to_fill(long *lines, int hinted) {
  unsigned long start = CRTS_stime_cycle();
  for (int line = 0; line < N; line += 32) {
    if (hinted) sw_slave_write_hint(lines + line);
    for (int i = 0; i < 32; i++) lines[line + i] = i;
  }
  return CRTS_stime_cycle() - start;
}

void hints(long *lines) { EXPECT(_PEN > 0 || 2 * time_to_fill(lines, 1) < time_to_fill(lines + N, 0)); }

void names(void) {
  EXPECT(CRTS_row_size == 8 && CRTS_col_size == 8 && CRTS_scache_get_size() == 32 << 10);
  EXPECT(set_cache_size(CACHE_32KB) == 0 && set_ldm_mode_size(LDMS_DOUBLE, LDMS_4KB) == 0);
  EXPECT(CRTS_smutex_lock_4spc() == 0 && CRTS_smutex_unlock_16spe() == 0 && athread_ssync(ROW_SCOPE, 0xff) == 0);
  _COL < 4 ? CRTS_ssync_col_left() : CRTS_ssync_col_right();
  EXPECT(sqrth(9) == 3);
}

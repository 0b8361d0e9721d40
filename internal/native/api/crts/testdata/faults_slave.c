/* A comment with a kernel's name marks the line of its finding, and "name:" that of the other party. */
#include <crts.h>

#include "cases.h"

extern long *on_heap;
extern volatile int cached_flag;
extern __uncached volatile int uncached_flag;
extern int faulty;
int athread_join(void);

__thread_local long row[N]; // static array
__thread_local long other[N], sink;
__thread_local crts_rply_t reply, remote;
__thread_local_share char shared[64];

void nothing(void) {}
void store(void) { out[_MYID][0] = 1; } // store

static void early_get(void) {
  CRTS_dma_iget(row, in[_PEN], sizeof row, &reply); // early_get:
  if (!faulty) CRTS_dma_wait_value(&reply, 1);
  sink = row[3]; // early_get
  CRTS_dma_wait_value(&reply, 1);
}

static void short_count(void) {
  long first[N], second[N];
  volatile int count = 0;
  athread_get(PE_MODE, in[0], first, sizeof first, (void *)&count, 0, 0, 0);
  athread_get(PE_MODE, in[1], second, sizeof second, (void *)&count, 0, 0, 0); // short_count:
  CRTS_dma_wait_value(&count, faulty ? 1 : 2);
  sink = first[1] + second[1]; // short_count
  while (count != 2) continue;
}

static void reused_put(void) {
  for (int i = 0; i < 2; i++) {
    row[0] = i; // reused_put
    CRTS_dma_iput(&out[_PEN][i], row, 8, &reply); // reused_put:
    if (!faulty) while (reply != i + 1) continue;
  }
  CRTS_dma_wait_value(&reply, 2);
}

static void last_put(void) {
  CRTS_dma_iput(out[_PEN], row, sizeof row, &reply); // last_put
  if (!faulty) CRTS_dma_wait_value(&reply, 1);
}

static void unwaited_broadcast(void) {
  CRTS_ssync_array();
  if (_PEN == 0) CRTS_rma_bcast(row, other, sizeof row, &remote); // unwaited_broadcast:
  if (!faulty) CRTS_rma_wait_value(&remote, 1);
  CRTS_ssync_array();
  sink = row[0]; // unwaited_broadcast
}

static void not_volatile(void) {
  int plain = 0;
  CRTS_dma_iget(row, in[_PEN], sizeof row, faulty ? &plain : (int *)&reply);
  if (faulty) while (plain != 1) continue; // not_volatile
  else while (reply != 1) continue;
}

static void count_never_comes(void) {
  CRTS_dma_iget(row, in[_PEN], sizeof row, &reply);
  CRTS_dma_wait_value(&reply, 1 + faulty); // count_never_comes
}

static void poll_never_ends(void) {
  int count = 1 + faulty;
  CRTS_dma_iget(row, in[_PEN], sizeof row, &reply);
  while (reply != count) continue; // poll_never_ends
}

static void spin_never_ends(void) {
  CRTS_dma_iget(row, in[_PEN], sizeof row, &reply);
  int count = 1 + (faulty && _PEN == 2);
  while (reply != count) sink++; // spin_never_ends
}

static void count_never_ends(void) {
  static __uncached volatile int ready;
  long trips = 0;
  if (_PEN == 1 && !faulty) ready = 1;
  if (_PEN != 2) return;
  while (!ready) trips++; // count_never_ends
  sink = trips;
}

static void second_poll(void) {
  CRTS_dma_iget(row, in[_PEN], sizeof row, &reply);
  while (reply != 1) continue;
  int plain = 0;
  CRTS_dma_iget(row, in[_PEN], sizeof row, &plain);
  if (!faulty) CRTS_dma_wait_value(&plain, 1);
  while (plain != 1) continue; // second_poll
}

static void early_return(void) {
  if (faulty && _PEN >= 60) return;
  CRTS_ssync_array(); // early_return
}

static void full_barrier(void) { athread_syn(ARRAY_SCOPE, 0xffff); } // full_barrier

static void empty_tail(void) {
  int left = _PEN < 63 ? 8 : 0;
  if (faulty || left) CRTS_dma_get(row, in[_PEN], left); // empty_tail
}

static void odd_size(void) { CRTS_dma_get(row, in[_PEN], faulty ? 10 : 12); } // odd_size
static void odd_address(void) { CRTS_dma_get(row, (char *)in + (faulty ? 2 : 4), 8); } // odd_address

static void wrong_malloc(void) {
  long *buffer = faulty ? malloc(64) : ldm_malloc(64);
  CRTS_dma_get(buffer, in[_PEN], 64); // wrong_malloc
  ldm_free(buffer, 64);
}

static void swapped(void) { CRTS_dma_put(faulty ? row : out[_PEN], faulty ? out[_PEN] : row, 64); } // swapped

static void local_buffer(void) {
  long local[8];
  CRTS_dma_get(local, in[_PEN], sizeof local); // local_buffer
}

static void null_source(void) { CRTS_dma_get(row, faulty ? NULL : in[0], 8); } // null_source
static void shared_buffer(void) { CRTS_dma_get(faulty ? (void *)shared : row, in, 8); } // shared_buffer

static void past_the_heap(void) {
  int count = _PEN == 63 && !faulty ? N - 8 : N;
  CRTS_dma_get(row, on_heap + N * _PEN, 8 * count); // past_the_heap
}

static void before_the_heap(void) { CRTS_dma_get(row, on_heap - faulty, 16); } // before_the_heap

char ten_bytes[10] __attribute__((aligned(4))); // odd array
static void past_the_word(void) { CRTS_dma_get(row, ten_bytes, faulty ? 16 : 12); } // past_the_word

static void past_the_buffer(void) { CRTS_dma_get(row, in, sizeof row + 8 * faulty); } // past_the_buffer

static void past_the_local(void) {
  long local[8];
  CRTS_dma_get(local, in, sizeof local + 8 * faulty); // past_the_local
}

static void legacy_past_local(void) {
  long local[8];
  athread_get(PE_MODE, in, local, sizeof local + 8 * faulty, &reply, 0, 0, 0); // legacy_past_local
  while (reply != 1) continue;
}

static void failed_malloc(void) {
  size_t size = faulty ? 224 << 10 : 200 << 10;
  long *buffer = ldm_malloc(size); // failed_malloc:
  CRTS_dma_get(buffer + 8, in, 64); // failed_malloc
  ldm_free(buffer, size);
}

static void runs_out(void) {
  volatile long *buffer = ldm_malloc(100 << 10); // runs_out:
  buffer[1] = 1; // runs_out
  if (!faulty) ldm_free((void *)buffer, 100 << 10);
}

static void leak(void) {
  void *block = ldm_malloc(100); // leak
  if (!faulty) ldm_free(block, 100);
}

static __attribute__((noinline)) void use_the_stack(void) {
  long local[100 << 7];
  CRTS_dma_get(local, in, 8); // stack_meets_heap
}

static void stack_meets_heap(void) {
  size_t size = faulty ? 150 << 10 : 100 << 10;
  void *block = ldm_malloc(size);
  use_the_stack();
  ldm_free(block, size);
}

static void unflushed(void) {
  out[_PEN][0] = 1; // unflushed:
  if (!faulty) flush_slave_cache();
  CRTS_ssync_array();
  sink = out[_PEN ^ 1][0]; // unflushed
}

static void unflushed_for_dma(void) {
  out[_PEN][40] = 1; // unflushed_for_dma:
  long *evicted = &out[_PEN][faulty ? 0 : 40];
  evict_slave_cache_cont(evicted, evicted);
  CRTS_dma_get(row, &out[_PEN][40], 8); // unflushed_for_dma
}

static void cached_poll(void) {
  volatile int *flag = faulty ? &cached_flag : &uncached_flag;
  if (_PEN == 0) while (!*flag) continue; // cached_poll
  if (_PEN != 1) return;
  CRTS_dma_get(row, in, sizeof row);
  *flag = 1;
}

static void same_word(void) { out[faulty ? 0 : _PEN][0] = _PEN; } // same_word
static void split_word(void) { ((char *)out)[faulty ? _PEN : 4 * _PEN] = 1; } // split_word
static void overlapping_puts(void) { CRTS_dma_put(out[faulty ? _PEN / 2 : _PEN], row, 8); } // overlapping_puts

static void only_a_barrier(void) {
  CRTS_dma_iget(row, in[_PEN], sizeof row, &reply); // only_a_barrier:
  CRTS_dma_barrier();
  if (!faulty) CRTS_dma_get(other, in[0], 8);
  sink = row[3]; // only_a_barrier
  CRTS_dma_wait_value(&reply, 1);
}

static void two_addresses(void) {
  static long *part;
  if (faulty || _PEN == 0) part = row + _PEN / 2; // two_addresses
  if (faulty || _PEN == 0) flush_slave_cache(), *part = 1;
}

static void same_buffer(void) { CRTS_scoll_alltoall(row, faulty ? row : other, 8); } // same_buffer

static void zeroed_late(void) {
  if (!faulty) reply = 0;
  CRTS_dma_iget(row, in[_PEN], sizeof row, &reply); // zeroed_late:
  if (faulty) reply = 0; // zeroed_late
  CRTS_dma_wait_value(&reply, 1);
}

/* The twin follows a list, by DMAs that look alike to the compiler. */
static void endless_dma(void) {
  if (_PEN > 2) return;
  int gets = faulty ? 0 : 400;
  do CRTS_dma_get(row, &out[_PEN][0], 8); while (row[0] == 0 && faulty); // endless_dma
  for (row[0] = 0; row[0] < gets;) {
    other[0] = row[0] + 1;
    CRTS_dma_put(&out[_PEN][1], other, 8);
    CRTS_dma_get(row, &out[_PEN][1], 8);
  }
}

__attribute__((noinline)) static long fetch(void) {
  reply = 0;
  athread_get(PE_MODE, &out[_PEN][0], row, 8, (void *)&reply, 0, 0, 0);
  while (reply != 1) continue;
  return row[0];
}

static void endless_call(void) {
  while (_PEN == 1 && fetch() != faulty) continue; // endless_call
}

static void host_call(void) {
  if (faulty) athread_join(); // host_call
}

static void wild_pointer(void) { *(volatile long *)(faulty ? (long *)64 : row) = 1; } // wild_pointer
static void shared_byte(void) { sink = faulty ? *(volatile char *)shared : *(volatile int *)shared; } // shared_byte
static void own_mask(void) { athread_syn(ROW_SCOPE, faulty ? 0x7f : 0xff); } // own_mask

void run(const char *name) {
#define CASE(kernel) if (strcmp(name, #kernel) == 0) return kernel();
  CASE(early_get) CASE(short_count) CASE(reused_put) CASE(last_put) CASE(unwaited_broadcast)
  CASE(not_volatile) CASE(count_never_comes) CASE(poll_never_ends) CASE(spin_never_ends) CASE(early_return) CASE(full_barrier)
  CASE(count_never_ends) CASE(second_poll) CASE(legacy_past_local)
  CASE(empty_tail) CASE(odd_size) CASE(odd_address) CASE(wrong_malloc) CASE(swapped) CASE(local_buffer) CASE(null_source) CASE(shared_buffer)
  CASE(past_the_heap) CASE(before_the_heap) CASE(past_the_word) CASE(past_the_buffer) CASE(past_the_local)
  CASE(failed_malloc) CASE(runs_out) CASE(leak) CASE(stack_meets_heap)
  CASE(unflushed) CASE(unflushed_for_dma) CASE(cached_poll) CASE(same_word) CASE(split_word) CASE(overlapping_puts)
  CASE(only_a_barrier) CASE(two_addresses) CASE(same_buffer)
  CASE(zeroed_late) CASE(endless_dma) CASE(endless_call)
  CASE(host_call) CASE(wild_pointer) CASE(shared_byte) CASE(own_mask)
  EXPECT(!"a known kernel");
}

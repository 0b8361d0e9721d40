#include <dma.h>
#include <slave.h>
#include <swperf.h>

#include "cases.h"

extern __uncached long lock, tickets, guarded;
extern __uncached volatile int go, done;
extern int plain_sum;

__thread_local long counter = 40, row[N], other[N];
__thread_local crts_rply_t sent, got;
static __thread long own_memory[N] = {5};

void nothing(void) {}

void identity(void) {
  EXPECT(_PEN == _MYID && CRTS_tid == athread_get_id(-1) && 8 * CRTS_rid + CRTS_cid == CRTS_tid && _CGN == 0);
  EXPECT(_PEN != 11 || (CRTS_spcn == 1 && CRTS_spc_tid == 7));
  EXPECT(_cache_size == 32 && _ldm_share_size == 4 && _ldm_share_mode == 4);
  unsigned long flops[2], cycles[2];
  penv_slave_float_ipc_count(flops, cycles);
  volatile double start = 1;
  double x = start;
  for (int i = 0; i < 100; i++) x /= 1.5;
  start = x;
  penv_slave_float_ipc_count(flops + 1, cycles + 1);
  EXPECT(flops[1] - flops[0] == 100 && cycles[1] - cycles[0] > 3400 && cycles[1] - cycles[0] < 3600);
}

void storage(void *second) {
  counter += _PEN;
  EXPECT(own_memory[0] == (second ? _PEN : 5));
  row[0] = _PEN;
  flush_slave_cache();
  CRTS_dma_put(own_memory, row, 8);
}

/* Both together would not fit. */
__thread_kernel(first) char first_tile[120 << 10];
__thread_kernel(second) char second_tile[120 << 10];
void first_overlay(void) { CRTS_dma_get(first_tile + sizeof first_tile - 8, in[_PEN], 8); }
void second_overlay(void) { EXPECT(*(volatile long *)(second_tile + sizeof second_tile - 8) == N * _PEN); }

/* Each CPE copies an 8 x 8 tile. */
void strides(void) {
  long tile[8][8];
  CRTS_dma_get_stride(tile, &in[8 * _ROW][8 * _COL], sizeof tile, sizeof *tile, sizeof *in - sizeof *tile);
  EXPECT(tile[2][3] == N * (8 * _ROW + 2) + 8 * _COL + 3);
  athread_rply_t reply = 0;
  athread_dma_iput_stride(&out[8 * _ROW][8 * _COL], tile, sizeof tile, sizeof *tile, sizeof *in - sizeof *tile, &reply);
  athread_dma_wait_value(&reply, 1);
}

static __attribute__((noinline)) void soil_the_stack(void) {
  volatile long junk[64];
  for (int i = 0; i < COUNT(junk); i++) junk[i] = -1;
}

static __attribute__((noinline)) void copy_by_descriptors(void) {
  volatile int reply = 0;
  dma_desc get, put = 0;
  dma_set_op(&get, DMA_GET), dma_set_size(&get, sizeof row), dma_set_reply(&get, &reply);
  dma_set_op(&put, DMA_PUT), dma_set_size(&put, sizeof row), dma_set_reply(&put, &reply);
  dma(get, (long)in[_PEN], (long)row);
  dma_wait(&reply, 1);
  asm volatile("dma %0, %1, %2" : : "r"(put), "r"(out[_PEN]), "r"(row) : "memory");
  dma_wait(&reply, 2);
  unsigned long by_hand[2] = {8 | (unsigned long)DMA_GET << 56, (unsigned long)&reply};
  memcpy(&get, by_hand, sizeof get);
  dma(get, &in[0][9], row);
  dma_wait(&reply, 3);
  EXPECT(row[0] == 9);

  /* An RMA to the neighbour, whose reply word is the same one. */
  CRTS_ssync_array();
  by_hand[0] = 8, by_hand[1] = ((unsigned long)&reply & 0x3ffff) * (1 + (1UL << 32));
  memcpy(&put, by_hand, sizeof put);
  row[0] = _PEN;
  asm volatile("rma %0, %1, %2" : : "r"(put), "r"(((long)other & 0x3ffff) | (_PEN ^ 1) << 20), "r"(row) : "memory");
  dma_wait(&reply, 5);
  EXPECT(other[0] == (_PEN ^ 1));
}

void descriptors(void) { soil_the_stack(), copy_by_descriptors(); }

static __attribute__((noipa)) int is(const int *word, int value) { return *word == value; }

/* All of these are right, though none is the textbook's. */
void idioms(void) {
  long local[N];
  volatile unsigned long many = 0;
  for (int i = 0; i < 4; i++) athread_get(PE_MODE, &in[_PEN][16 * i], &local[16 * i], 128, (void *)&many, 0, 0, 0);
  while (many != 4) asm volatile("memb");

  int plain = 0, forgotten = 0;
  CRTS_dma_iput(out[_PEN], local, 256, &forgotten);
  CRTS_dma_iput(out[_PEN] + 32, local + 32, 256, &plain);
  while (!is(&plain, 1)) continue;
  local[0] = local[32] = 0;

  many = 0;
  CRTS_dma_iget(local, in[_PEN], sizeof local, &many);
  CRTS_dma_barrier();
  CRTS_dma_iput(out[_PEN], local, sizeof local, &many);
  for (int spins = 0; many < 2; spins++) EXPECT(spins < 100000);

  many = 0; /* a misaligned put is the slower, but the count of 1 is still its own */
  int ends[2] = {0, N * _PEN + 32};
  CRTS_dma_iput((int *)out[_PEN] + 1, ends, 4, &many);
  CRTS_dma_iput(out[_PEN] + 32, ends + 1, 4, &many);
  CRTS_dma_wait_value(&many, 1);
  *(volatile int *)ends = -1;
  CRTS_dma_wait_value(&many, 2);

  got = 0;
  CRTS_dma_iget(row, in[0], sizeof row, &got); /* a prefetch that nobody needs */
}

void broadcasts(void) {
  CRTS_dma_bcast_coll(row, in[_PEN + 1], sizeof row);
  EXPECT(row[1] == N + 1);
  CRTS_dma_row_bcast_coll(row, in[_PEN], sizeof row);
  EXPECT(row[0] == N * 8 * _ROW);
  CRTS_dma_col_bcast_stride_coll(row, in[_PEN], 16, 8, 8);
  EXPECT(row[1] == N * _COL + 2);
  got = 0;
  CRTS_ssync_array();
  if (_COL == 3) CRTS_dma_row_ibcast(row, in[_PEN], sizeof row, &got);
  CRTS_dma_wait_value(&got, 1);
  EXPECT(row[0] == N * (8 * _ROW + 3));
  CRTS_ssync_array();
  if (_PEN == 0) athread_get(COL_MODE, in[5], row, 8, (void *)&got, 0x03, 0, 0);
  if (_COL < 2) CRTS_dma_wait_value(&got, 2);
  EXPECT((row[0] == 5 * N) == (_COL < 2));
}

void ring(void) {
  long mine = _PEN, theirs = -1, *block = ldm_malloc(8);
  crts_rply_t local = 0, remote = 0;
  *block = 100 + _PEN;
  CRTS_ssync_array();
  CRTS_rma_iput(&mine, &local, 8, (_PEN + 1) % CPES, &theirs, &remote);
  CRTS_rma_wait_value(&local, 1);
  while (remote != 1) continue;
  EXPECT(theirs == (_PEN + CPES - 1) % CPES);
  CRTS_ssync_array();
  CRTS_rma_get(&mine, 8, _PEN ^ 9, block, &remote); /* a barrier stands for the remote reply */
  EXPECT(mine == 100 + (_PEN ^ 9));
  CRTS_ssync_array();
  *block = 0;

  /* The neighbour's flag is polled by RMA. */
  volatile long ready = 0;
  CRTS_ssync_array();
  for (int i = 0; i <= _PEN % 2 * 3; i++) CRTS_dma_put(out[_PEN], &mine, 8);
  ready = 1;
  for (theirs = 0; !theirs;) CRTS_rma_get(&theirs, 8, _PEN ^ 1, &ready, &remote);
  CRTS_dma_get(&theirs, out[_PEN ^ 1], 8);
  EXPECT(theirs == 100 + (_PEN ^ 8));
  CRTS_ssync_array();
  ldm_free(block, 8);

  /* Heaps that differ from CPE to CPE, and an address that the peer hands over. */
  static __uncached long *blocks[CPES];
  long copy[16], *pad = ldm_malloc(64 << _PEN % 2), *own = blocks[_PEN] = ldm_malloc(sizeof copy);
  own[15] = _PEN;
  CRTS_ssync_array();
  CRTS_rma_get(copy, sizeof copy, _PEN ^ 1, blocks[_PEN ^ 1], &remote);
  EXPECT(copy[15] == (_PEN ^ 1));
  CRTS_ssync_array();
  ldm_free(own, sizeof copy), ldm_free(pad, 64 << _PEN % 2);
}

void multicasts(void) {
  long value = _PEN, copy = -1;
  sent = got = 0;
  CRTS_ssync_array();
  if (_PEN == 5) athread_rma_ibcast(&copy, &value, &sent, 8, &got); /* its own receipt stands for sent */
  CRTS_rma_wait_value(&got, 1);
  EXPECT(copy == 5);
  value = _PEN + 1;
  CRTS_ssync_array();
  if (_ROW == 2) athread_rma_col_ibcast(&copy, &value, 8, &sent, &got);
  CRTS_rma_wait_value(&got, 2);
  EXPECT(copy == 17 + _COL);
  copy = -1;
  CRTS_ssync_array();
  if (_PEN == 0) CRTS_rma_row_mcast(&copy, &value, 8, 0x82, &got);
  int reached = _PEN == 0 || _ROW == 1 || _ROW == 7;
  CRTS_rma_wait_value(&got, 2 + reached);
  CRTS_ssync_array();
  EXPECT(copy == (reached ? 1 : -1));
  copy = -1, got = 0;
  CRTS_ssync_array();
  if (_COL == 4) CRTS_rma_row_bcast_other(&copy, &value, 8, &got);
  else CRTS_rma_wait_value(&got, 1);
  EXPECT(copy == (_COL == 4 ? -1 : 8 * _ROW + 5));
  CRTS_rma_bcast_coll(&copy, &value, 8, 63);
  EXPECT(copy == 64);
  CRTS_rma_col_bcast_coll(&value, &value, 8, 1);
  EXPECT(value == 9 + _COL);
}

void collectives(void) {
  double sums[5] = {1, _PEN, 0, 0, 0.5}, scratch[2];
  CRTS_scoll_redurt(sums, sums, 5, CRTS_double, OP_add, scratch, 2);
  EXPECT(sums[0] == 64 && sums[1] == 2016 && sums[4] == 32);
  int signed_id = 20 - _PEN, least;
  athread_redurt(&signed_id, &least, 1, athread_int, OP_min, scratch, 1);
  unsigned long bit = 1UL << _PEN, all;
  athread_redurt(&bit, &all, 1, athread_ulong, OP_or, scratch, 1);
  EXPECT(least == -43 && all == ~0UL);
  CRTS_dma_get(row, in[_PEN], sizeof row);
  CRTS_scoll_alltoall(row, other, 8);
  for (int j = 0; j < N; j++) EXPECT(other[j] == N * j + _PEN);
  CRTS_scoll_alltoall_inplace(other, 8, scratch, 1);
  EXPECT(memcmp(row, other, sizeof row) == 0);
}

/* Only a block's own members meet, and each reads what another wrote. */
#define HAND_OVER(sync, member, partner, column)                \
  if (member) {                                                 \
    out[_PEN][column] = _PEN;                                   \
    evict_slave_cache_cont(out[_PEN], &out[_PEN][N - 1]);       \
    sync;                                                       \
    CRTS_dma_get(row, &out[_PEN ^ (partner)][column], 8);       \
    EXPECT(row[0] == (_PEN ^ (partner)));                       \
  }

void blocks(void) {
  HAND_OVER(CRTS_ssync_2spe(), _PEN / 2 == 3, 1, 0)
  HAND_OVER(CRTS_ssync_4spe(), _PEN / 4 == 3, 3, 1)
  HAND_OVER(CRTS_ssync_16spe(), _PEN / 16 == 3, 15, 2)
  HAND_OVER(CRTS_ssync_1spc(), CRTS_spcn == 5, 9, 3)
  HAND_OVER(CRTS_ssync_2spc(), CRTS_spcn / 2 == 3, 11, 4)
  HAND_OVER(CRTS_ssync_8spc(), _ROW >= 4, 31, 5)
  HAND_OVER(CRTS_ssync_col(), _COL == 1, 56, 6)
  HAND_OVER(CRTS_ssync_peer(_PEN ^ 63), _PEN % 63 == 0, 63, 7)
  HAND_OVER(athread_ssync(ROW_SCOPE, 0x11), _COL % 4 == 0, 4, 8)
  HAND_OVER(athread_syn(ARRAY_SCOPE, 0xffff), 1, 63, 9)
}

static __uncached long own_lock;

void locks(void) {
  EXPECT(atomic_inc1_l(&tickets) < 64);
  athread_lock(&lock);
  guarded++;
  athread_unlock(&lock);
  for (long old = 1; old != 0;) asm volatile("faal %0, 0(%1)" : "=&r"(old) : "r"(&own_lock) : "memory");
  CRTS_dma_get(row, out[0] + 60, 8);
  row[0]++;
  CRTS_dma_put(out[0] + 60, row, 8);
  own_lock = 0;
  CRTS_smutex_lock_array();
  plain_sum++;
  flush_slave_cache();
  CRTS_smutex_unlock_array();
}

void heap(void) {
  int before = get_allocatable_size();
  char *a = ldm_malloc(1000), *b = CRTS_pldm_malloc(8);
  EXPECT((long)a % 64 == 0 && b == a + 1024 && get_allocatable_size() == before - 1088);
  EXPECT(ldm_malloc(before + 4096) == NULL);
  ldm_free(a, 1000), CRTS_pldm_free(b, 8);
  size_t size;
  char *all = ldm_malloc_max(&size);
  EXPECT(all == a && size > 90 << 10);
  memset(all, 1, size);
  ldm_free_all();
}

#define REMOTE(pointer, cpe) ((__typeof__(&*(pointer)))((uintptr_t)(pointer) | (uintptr_t)(cpe) << 20 | 1ULL << 45))

/* A flag in the neighbour's LDM hands it a row of main memory. */
void pointers(void) {
  volatile int ready = 0;
  row[0] = _PEN;
  CRTS_ssync_array();
  unsigned long start = RTC();
  EXPECT(*REMOTE(row, 63 - _PEN) == 63 - _PEN && RTC() - start >= 70);
  CRTS_dma_put(out[_PEN], row, 8);
  *REMOTE(&ready, _PEN ^ 1) = 1;
  while (!ready) continue;
  CRTS_dma_get(other, out[_PEN ^ 1], 8);
  EXPECT(other[0] == (_PEN ^ 1));
  CRTS_ssync_array();
}

__thread_local_share long table[CPES][N], mark = 3;

void shared(void) {
  CRTS_memcpy_sldm(table, in, sizeof table, MEM_TO_LDM);
  EXPECT(mark == 3 && table[63 - _PEN][1] == N * (63 - _PEN) + 1);
  CRTS_sldm_get(row, table[2], 16);
  EXPECT(row[1] == 2 * N + 1);
  CRTS_memcpy_sldm(out, table, sizeof table, LDM_TO_MEM);
}

void with_host(void) {
  CRTS_ssync_master_array();
  EXPECT(in[0][0] == 7);
  if (_PEN != 9) return;
  CRTS_ssync_master_spe();
  unsigned long start = RTC();
  while (!go) continue;
  EXPECT((RTC() - start + 100000) / 2250000 == 1000000);
  done = 1;
}

void groups(void) {
  row[0] = _CGN * 64 + _PEN;
  EXPECT(_MYID == row[0]);
  CRTS_dma_put(&out[_MYID][0], row, 8);
  athread_ssync_node();
  CRTS_dma_get(row, &out[(_MYID + CPES) % (2 * CPES)][0], 8);
  CRTS_dma_put(&out[_MYID][1], row, 8);
}

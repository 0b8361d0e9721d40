#include <crts.h>
#include <unistd.h>

#include "cases.h"

long in[CPES][N], out[6 * CPES][N];
__uncached long lock, tickets, guarded;
__uncached volatile int go, done;
int plain_sum;
extern __thread_local long counter;

extern void SLAVE_FUN(identity)(), SLAVE_FUN(storage)(), SLAVE_FUN(strides)(), SLAVE_FUN(broadcasts)(), SLAVE_FUN(ring)(),
    SLAVE_FUN(multicasts)(), SLAVE_FUN(collectives)(), SLAVE_FUN(blocks)(), SLAVE_FUN(locks)(), SLAVE_FUN(heap)(),
    SLAVE_FUN(pointers)(), SLAVE_FUN(shared)(), SLAVE_FUN(with_host)(), SLAVE_FUN(groups)(), SLAVE_FUN(nothing)(),
    SLAVE_FUN(idioms)(), SLAVE_FUN(descriptors)(), SLAVE_FUN(first_overlay)(), SLAVE_FUN(second_overlay)();

#define RUN(kernel, argument) (athread_spawn(kernel, argument), athread_join())

static void out_is_in(void) {
  EXPECT(memcmp(in, out, sizeof in) == 0);
  memset(out, 0, sizeof out);
}

static void beside_the_cpes(void) {
  athread_spawn(with_host, 0);
  EXPECT(athread_idle() == 0);
  in[0][0] = 7;
  CRTS_sync_master_array();
  CRTS_sync_master_spe(9);
  sleep(1000); /* which a CPE that really spun would not sit out in a day */
  go = 1;
  while (!done) continue;
  athread_join();
  in[0][0] = 0;
}

static void low_latency(void) {
  unsigned long start = CRTS_time_cycle();
  RUN(nothing, 0);
  unsigned long plain = CRTS_time_cycle() - start;
  athread_enter64_arg();
  athread_spawn64_arg(nothing, 0);
  athread_join64_arg();
  start = CRTS_time_cycle();
  athread_spawn64_arg(nothing, 0);
  athread_join64_arg();
  EXPECT(5 * (CRTS_time_cycle() - start) < plain);
  athread_leave64_arg();
}

int main(void) {
  for (int i = 0; i < CPES * N; i++) in[i / N][i % N] = i;
  EXPECT(athread_idle() == 0 && CRTS_init() == 0 && athread_idle() == ~0UL);
  EXPECT(CRTS_rank == 0 && CRTS_size == 1 && athread_get_max_threads() == 64 && athread_get_cache_size() == 32 << 10);
  void *cross = _sw_xmalloc(700 << 10);
  EXPECT(cross && !_sw_xmalloc(700 << 10) && athread_get_cross_size() == 3 << 20);
  _sw_xfree(cross);
  EXPECT(_sw_xmalloc(700 << 10));
  RUN(identity, 0);
  h2ldm(counter, 3, 0) = 1000;
  RUN(storage, 0);
  RUN(storage, 1);
  EXPECT(h2ldm(counter, 2, 0) == 44 && h2ldm(counter, 3, 0) == 1006);
  RUN(first_overlay, 0);
  RUN(second_overlay, 0);
  RUN(strides, 0), out_is_in();
  RUN(descriptors, 0), out_is_in();
  RUN(idioms, 0), out_is_in();
  RUN(broadcasts, 0);
  RUN(ring, 0);
  RUN(multicasts, 0);
  RUN(collectives, 0);
  RUN(blocks, 0);
  RUN(locks, 0);
  EXPECT(tickets == 64 && guarded == 64 && plain_sum == 64 && out[0][60] == 64);
  RUN(heap, 0);
  RUN(pointers, 0);
  memset(out, 0, sizeof out);
  RUN(shared, 0), out_is_in();
  beside_the_cpes();
  low_latency();

  athread_spawn_cgs(groups, 0);
  athread_join_cgs();
  for (int i = 0; i < 2 * CPES; i++) EXPECT(out[i][1] == (i + CPES) % (2 * CPES));
  puts("ok");
  return 0;
}

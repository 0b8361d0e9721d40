/* Run with two core groups, a cross segment of 6 MB and private segments of 2 MB. */
#include <crts.h>

#include "cases.h"

long in[CPES][N], out[6 * CPES][N];
void *pointers[2 * CPES];
long numbers[2 * CPES];
__uncached volatile int released;
__uncached long word, guarded;
volatile double one = 1, three = 3;

extern void SLAVE_FUN(addresses)(), SLAVE_FUN(shared_pointer)(), SLAVE_FUN(handed_over)(), SLAVE_FUN(fences)(),
    SLAVE_FUN(held)(), SLAVE_FUN(quick)(), SLAVE_FUN(private_heap)(), SLAVE_FUN(rounds)(), SLAVE_FUN(rounds_up)(),
    SLAVE_FUN(counts)(), SLAVE_FUN(views)(), SLAVE_FUN(hints)(), SLAVE_FUN(names)();

#define RUN(kernel, argument) (athread_spawn(kernel, argument), athread_join())

static void resources(void) {
  athread_res_t job = {{0}};
  unsigned value;
  int mb;
  cpumask_t mask;
  EXPECT(athread_res_getpenum(&job, &value) == EINVAL && athread_res_getcurrent(&job) == 0);
  EXPECT(athread_res_getpenum(&job, &value) == 0 && value == 128);
  EXPECT(athread_res_getdcache_mode(&job, &value) == 0 && value == SCORE_LDM_DCACHE_32KB);
  EXPECT(athread_res_getldmshared_mode(&job, &value) == 0 && value == SCORE_LDM_SHARED_DOUBLE);
  EXPECT(athread_res_getldmshared_size(&job, &value) == 0 && value == SCORE_LDM_SHARED_4KB);
  EXPECT(athread_res_getsegcross(&job, &mb) == 0 && mb == 6 && athread_res_getsegpri(&job, &mb) == 0 && mb == 2);
  EXPECT(athread_res_getpemask(&job, &mask) == 0 && mask.bits[1] == ~0UL && mask.bits[2] == 0);
}

/* The first group cannot end until the second has been joined. */
static void groups_apart(void) {
  athread_spawn_cgmask(1, held, 0);
  EXPECT(athread_set_num_threads(64) == -EINVAL);
  for (long round = 1; round <= 2; round++) {
    athread_spawn_cgmask(2, quick, round);
    EXPECT(athread_join_cgmask(2) == 0 && out[CPES + 5][0] == round);
  }
  released = 1;
  EXPECT(athread_join_cgmask(1) == 0 && athread_join() == 1);

  /* The last of these equal spawns is joined a group at a time. */
  for (int i = 0; i < 5; i++) athread_spawn_cgs(quick, 9), athread_join_cgs();
  athread_spawn_cgs(quick, 9);
  EXPECT(athread_join_cgmask(1) == 0 && athread_join_cgmask(2) == 0);

  EXPECT(SET_TO_SWCG(1) == 0 && current_array_id() == 1);
  RUN(quick, 3);
  EXPECT(out[CPES + 5][0] == 3 && SET_TO_SWCG(0) == 0);
  EXPECT(athread_get_num_threads() == 128 && athread_set_num_threads(129) == -EINVAL);
}

static void tasks(void) {
  FILE *marks = fopen("marks", "w");
  fwrite("\0\1", 1, 2, marks);
  fclose(marks);
  long task, seen = 0;
  while ((task = CRTS_task_fetch("marks", 8, 3)) >= 0) seen |= 1 << task;
  EXPECT(task == -1 && seen == 0xc7 && CRTS_task_fetch("marks", 8, 3) == -1);
  EXPECT(CRTS_task_fetch("more", 8, 3) == 0 && CRTS_task_quit() == 0 && CRTS_task_fetch("more", 8, 3) < 0);
}

int main(int argc, char **argv) {
  if (argc > 1) RFPCR(argv);
  for (int i = 0; i < CPES * N; i++) in[i / N][i % N] = i;
  CRTS_init();
  resources();
  athread_spawn_cgs(addresses, 0), athread_join_cgs();
  for (int i = 0; i < 2 * CPES; i++) EXPECT(pointers[i] == pointers[0] && numbers[i] == (long)pointers[0]);
  RUN(shared_pointer, 0);
  RUN(handed_over, 0);
  RUN(fences, 0);
  EXPECT(memcmp(in, out, sizeof in) == 0);
  groups_apart();
  RUN(private_heap, 0);
  RUN(views, 0);
  RUN(hints, libc_aligned_malloc(2 * sizeof in[0]));
  RUN(names, 0);

  double nearest = one / three;
  SET_round_mode(3);
  EXPECT(one / three > nearest);
  RUN(rounds, 0), RUN(rounds_up, 0);
  SET_round_mode(2);
  RUN(rounds, 1);

  athread_enter64();
  athread_spawn64(counts);
  athread_mutex_lock_node_all(), guarded++, athread_mutex_unlock_node_all();
  athread_join64();
  athread_leave64();
  EXPECT(guarded == 129);

  EXPECT(CRTS_mutex_trylock(&word) == 0 && CRTS_mutex_trylock(&word) != 0 && CRTS_mutex_unlock(&word) == 0);
  EXPECT(CRTS_mutex_lock_node() == 0 && CRTS_mutex_trylock_node() != 0 && CRTS_mutex_unlock_node() == 0);
  EXPECT(_sw_xmalloc(1 << 20) && !_sw_xmalloc(1 << 20)); /* two groups get a third of the segment */
  EXPECT((long)libc_set_aligned_malloc(10, 4096) % 4096 == 0);
  tasks();
  puts("ok");
  return 0;
}

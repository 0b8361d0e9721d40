/* Several processes on each chip. The first argument is the number on a chip, and a second names a mistake. */
#include <crts.h>
#include <unistd.h>
#ifdef WITH_MPI
#include <mpi.h>
#endif

#include "cases.h"

__cross int places[6], seed = 40;
__cross long *block;
__cross __uncached long word, by_word, by_mpes, by_cpes, arrivals[6 * CPES];
__cross __uncached volatile int flag;

extern void SLAVE_FUN(meet)(), SLAVE_FUN(count)();

static double seconds(void) { return CRTS_time_cycle() / 2.1e9; }

int main(int argc, char **argv) {
  int processes = atoi(argv[1]), place = CRTS_rank % processes;
  const char *mistake = argc > 2 ? argv[2] : "";
#ifdef WITH_MPI
  MPI_Init(&argc, &argv);
#endif
  CRTS_init();
  EXPECT(CRTS_node_size == processes && CRTS_node_rank == place && current_array_id() == place);
  places[place] = CRTS_rank + seed;
  if (place == 1) {
    block = _sw_xmalloc(8 * N);
    for (int i = 0; i < N; i++) block[i] = i;
    sleep(5);
  }
  if (place == 1 && strcmp(mistake, "crash") == 0) abort();
  if (place != 1 || strcmp(mistake, "skip") != 0) athread_sync_node();
  if (*mistake) goto end;
  EXPECT(seconds() > 5 && seconds() < 5.1);
  for (int i = 0; i < processes; i++) EXPECT(places[i] == CRTS_rank - place + i + 40);

  athread_spawn_cgmask(1 << place, meet, block);
#ifdef WITH_MPI
  MPI_Barrier(MPI_COMM_WORLD);
#endif
  athread_join();

  if (getenv("LOCKS")) {
    athread_spawn(count, 0), athread_join();
    for (int i = 0; i < 50; i++) {
      athread_mutex_lock_node(), by_mpes++, athread_mutex_unlock_node();
      athread_mutex_lock(&word), by_word++, athread_mutex_unlock(&word);
    }
    athread_sync_node();
    EXPECT(by_cpes == processes * CPES && by_mpes == 50 * processes && by_word == by_mpes);
    if (place == 0) flag = 1;
    while (!flag) continue;
  }
  if (CRTS_rank == 0) puts("ok");
end:
#ifdef WITH_MPI
  MPI_Finalize();
#endif
  return 0;
}

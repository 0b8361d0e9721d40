/* Run with a kernel's name, and 1 for its faulty form or 0 for its mended twin. */
#include <crts.h>

#include "cases.h"

long in[CPES][N], out[6 * CPES][N];
long *on_heap;
volatile int cached_flag;
__uncached volatile int uncached_flag;
int faulty;

extern void SLAVE_FUN(run)(), SLAVE_FUN(nothing)(), SLAVE_FUN(store)();

int main(int argc, char **argv) {
  const char *name = argv[1];
  faulty = argc > 2 && atoi(argv[2]);
  on_heap = calloc(CPES * N - 8, sizeof(long)); // heap block
  CRTS_init();
  if (strcmp(name, "no_join") == 0) {
    athread_spawn(nothing, 0);
    if (!faulty) athread_join();
    athread_spawn(nothing, 0); // no_join
  } else if (strcmp(name, "early_read") == 0) {
    athread_spawn(store, 0);
    if (!faulty) athread_join();
    EXPECT(out[5][0] >= 0); // early_read
  } else if (strcmp(name, "no_flush") == 0) {
    athread_spawn_noflush(store, 0), athread_join();
    if (!faulty) athread_spawn(nothing, 0), athread_join();
    EXPECT(out[5][0] == 1); // no_flush
  } else if (strcmp(name, "fast_no_flush") == 0) {
    athread_enter64(), athread_spawn64(store), athread_join64();
    if (!faulty) athread_leave64();
    EXPECT(out[5][0] == 1); // fast_no_flush
  } else if (strcmp(name, "fast_forms") == 0) {
    faulty ? athread_enter64_arg() : athread_enter64();
    athread_spawn64(nothing), athread_join64(); // fast_forms
  } else if (strcmp(name, "wrong_free") == 0) {
    void *volatile block = _sw_xmalloc(8);
    faulty ? free(block) : _sw_xfree(block); // wrong_free
  } else if (strcmp(name, "no_cross") == 0) {
    athread_mutex_lock_node_all(); // no_cross
  } else if (strcmp(name, "other_group") == 0) {
    athread_spawn_cgmask(faulty ? 2 : 1, nothing, 0); // other_group
  } else {
    char copy[32];
    strcpy(copy, name);
    for (int i = 0; i < (strcmp(name, "runs_out") == 0 ? 3 : 1); i++) athread_spawn(run, copy), athread_join();
  }
  athread_join();
  return 0;
}

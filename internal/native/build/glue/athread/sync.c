// Barriers, locks and atomics.
#include "athread_glue.h"

enum { ROW_SCOPE, COL_SCOPE, ARRAY_SCOPE, PP_SCOPE };

void swrun_sync(int rows, int columns) { REQUEST("sync", rows, columns); }
void swrun_sync_node(void) { REQUEST("sync-node"); }
int swrun_meet_mpes(void) { return REQUEST("meet-mpes"); }
void swrun_meet_mpe(int alone) { REQUEST("meet-mpe", alone); }
void swrun_asm_synr(unsigned long mask) { REQUEST("sync-row", mask); }
void swrun_asm_sync(unsigned long mask) { REQUEST("sync-column", mask); }
void swrun_asm_synp(unsigned long peer) { REQUEST("sync-pair", peer); }

INLINE void sync_scope(int scope, int mask) {
  if (scope == ROW_SCOPE || scope == ARRAY_SCOPE) REQUEST("sync-row", scope == ARRAY_SCOPE ? mask >> 8 : mask);
  if (scope == COL_SCOPE || scope == ARRAY_SCOPE) REQUEST("sync-column", mask);
  if (scope == PP_SCOPE) REQUEST("sync-pair", mask);
}

LIBRARY void athread_syn(int scope, int mask) { sync_scope(scope, mask); }
LIBRARY void athread_syn_(const int *scope, const int *mask) { sync_scope(*scope, *mask); }

// The vendor's does nothing for the whole array, so whatever counts on it is found to race.
LIBRARY int athread_ssync(int scope, int mask) {
  if (scope != ARRAY_SCOPE) sync_scope(scope, mask);
  return 0;
}

FORTRAN(ssync_array, (void), "sync", 8, 8)
FORTRAN(ssync_row, (void), "sync", 1, 8)
FORTRAN(ssync_col, (void), "sync", 8, 1)
FORTRAN(ssync_sldm, (void), "sync", 0, 0)
FORTRAN(ssync_peer, (integer peer), "sync-pair", *peer)
FORTRAN(ssync_node, (void), "sync-node")
FORTRAN(ssync_master_array, (void), "meet-mpe", 0)
FORTRAN(ssync_master_spe, (void), "meet-mpe", 1)
FORTRAN(sync_node, (void), "meet-mpes")

// A wild pointer is to crash here, in the program, and not in the simulator.
INLINE const volatile void *touched(const volatile void *word) {
  (void)*(const volatile char *)word;
  return word;
}

int swrun_mutex(int rows, int columns, int take) { return REQUEST("mutex", rows, columns, take); }
int swrun_chip_lock(int which, int action) { return REQUEST("chip-lock", which, action); }
int swrun_word_lock(const volatile void *word, int action) { return REQUEST("word-lock", touched(word), action); }

#define FORTRAN_LOCKS(verb, action)                                          \
  FORTRAN(mutex_##verb, (void *word), "word-lock", touched(word), action)    \
  FORTRAN(mutex_##verb##_node, (void), "chip-lock", SWRUN_AMONG_MPES, action)

FORTRAN_LOCKS(lock, SWRUN_LOCK)
FORTRAN_LOCKS(trylock, SWRUN_TRY_LOCK)
FORTRAN_LOCKS(unlock, SWRUN_UNLOCK)
SYNONYM(athread_lock_, athread_mutex_lock_)
SYNONYM(athread_unlock_, athread_mutex_unlock_)

long swrun_fetch_add(const volatile void *word, long amount, int bytes) {
  return REQUEST("fetch-add", touched(word), amount, bytes);
}

// Barriers, locks and atomics.
#include "athread_glue.h"

enum { ROW_SCOPE, COL_SCOPE, ARRAY_SCOPE, PP_SCOPE };

void swrun_sync(int rows, int columns) { REQUEST("sync", rows, columns); }
void swrun_sync_node(void) { REQUEST("sync-node"); }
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
LIBRARY void athread_ssync(int scope, int mask) {
  if (scope != ARRAY_SCOPE) sync_scope(scope, mask);
}

LIBRARY void crts_ssync_array_(void) { REQUEST("sync", 8, 8); }
LIBRARY void crts_ssync_row_(void) { REQUEST("sync", 1, 8); }
LIBRARY void crts_ssync_col_(void) { REQUEST("sync", 8, 1); }
LIBRARY void crts_ssync_peer_(const int *peer) { REQUEST("sync-pair", *peer); }
SYNONYM(athread_ssync_array_, crts_ssync_array_)

// A wild pointer is to crash here, in the program, and not in the simulator.
INLINE const volatile void *touched(const volatile void *word) {
  (void)*(const volatile char *)word;
  return word;
}

void swrun_mutex(int rows, int columns, int take) { REQUEST("mutex", rows, columns, take); }
void swrun_lock(const volatile void *word) { REQUEST("lock", touched(word)); }
void swrun_unlock(const volatile void *word) { REQUEST("unlock", touched(word)); }
long swrun_fetch_add(const volatile void *word, long amount, int bytes) {
  return REQUEST("fetch-add", touched(word), amount, bytes);
}

// Starting and joining CPEs. The names with a trailing underscore are Fortran's.
#include "athread_glue.h"

int swrun_spawn(void *function, void *argument, unsigned long groups, unsigned long cpes, int flags) {
  return REQUEST("spawn", function, argument, groups, cpes, flags);
}

int swrun_join_groups(unsigned long groups) { return groups ? REQUEST("join", -1, groups) : 1; }
int swrun_enter_fast(int flags) { return REQUEST("enter", flags); }
int swrun_leave(void) { return REQUEST("leave"); }
void swrun_meet_cpes(int alone, long cpe) { REQUEST("meet-cpes", alone, cpe); }
void *swrun_ldm_of(const volatile void *variable, long cpe, long group) {
  return (void *)REQUEST("ldm-of", variable, cpe, group);
}

// The SW26010's callers pass no flag, but then there is no cache to keep.
LIBRARY int __real_athread_spawn(void *function, void *argument, int flush) {
  return REQUEST("spawn", function, argument, 1, 0, flush ? 0 : SWRUN_KEEP_CACHE);
}

LIBRARY int __real_athread_spawn_cgs(void *function, void *argument, int flush) {
  return REQUEST("spawn", function, argument, 0, 0, flush ? 0 : SWRUN_KEEP_CACHE);
}

#define FORTRAN_SPAWNS(name, groups, flags, ...)                                                           \
  FORTRAN(name, (__VA_ARGS__ void *function, void *argument), "spawn", function, argument, groups, 0, flags) \
  FORTRAN(name##_noflush, (__VA_ARGS__ void *function, void *argument),                                    \
          "spawn", function, argument, groups, 0, flags | SWRUN_KEEP_CACHE)

FORTRAN_SPAWNS(spawn, 1, 0, )
FORTRAN_SPAWNS(spawn_cgs, 0, 0, )
FORTRAN_SPAWNS(spawn_all, 0, 0, )
FORTRAN_SPAWNS(spawn_cgmask, *groups, SWRUN_BY_MASK, integer groups, )
FORTRAN(join_cgmask, (integer groups), "join", *groups ? -1 : 0, *groups)
FORTRAN(sync_master_array, (void), "meet-cpes", 0)
FORTRAN(sync_master_spe, (integer cpe), "meet-cpes", 1, *cpe)
SYNONYM(crts_athread_spawn_, athread_spawn_)

LIBRARY int SET_TO_SWCG(int group) { return REQUEST("move", group); }
LIBRARY int set_to_swcg_(integer group) { return REQUEST("move", *group); }

LIBRARY int athread_init(void) { return REQUEST("init"); }
SYNONYM(CRTS_init, athread_init)
SYNONYM(athread_init_cgs, athread_init)
SYNONYM(athread_init_, athread_init)
SYNONYM(athread_init_cgs_, athread_init)
SYNONYM(athread_init_all_, athread_init)
SYNONYM(crts_init_, athread_init)
SYNONYM(crts_init_all_, athread_init)

LIBRARY int athread_join(void) { return REQUEST("join", -1); }
SYNONYM(athread_join_cgs, athread_join)
SYNONYM(athread_join_, athread_join)
SYNONYM(athread_join_cgs_, athread_join)
SYNONYM(athread_join_all_, athread_join)
SYNONYM(crts_athread_join_, athread_join)

LIBRARY int athread_halt(void) { return REQUEST("halt"); }
SYNONYM(athread_halt_, athread_halt)
SYNONYM(crts_athread_halt_, athread_halt)

LIBRARY int athread_join_group(unsigned long cpes) { return REQUEST("join", cpes); }
LIBRARY int athread_wait(int id) { return REQUEST("join", (unsigned)id < 64 ? 1UL << id : 0); }
LIBRARY int athread_end(int id) { return (unsigned)id < 64 ? REQUEST("end", 1UL << id) : -1UL; }
LIBRARY unsigned long athread_idle(void) { return REQUEST("idle"); }
LIBRARY int athread_set_num_threads(int cpes) { return REQUEST("threads", cpes); }
LIBRARY int athread_set_num_threads_(integer cpes) { return REQUEST("threads", *cpes); }

// Barriers, critical sections, single, locks, and cancellation, which is always off.
#include "omp_glue.h"

void GOMP_barrier(void) { swrun_call("omp.barrier"); }

bool GOMP_barrier_cancel(void) {
  GOMP_barrier();
  return false;
}

bool GOMP_cancel(void) { return false; }
ALIAS(GOMP_cancellation_point, GOMP_cancel)

void GOMP_critical_name_start(void *name) { swrun_call("omp.critical.enter", name); }
void GOMP_critical_name_end(void *name) { swrun_call("omp.critical.leave", name); }
void GOMP_critical_start(void) { GOMP_critical_name_start(NULL); }
void GOMP_critical_end(void) { GOMP_critical_name_end(NULL); }

// What no one instruction can update, such as a reduction over an array, takes a lock.
static void *atomic_or_reduction;
void GOMP_atomic_start(void) { GOMP_critical_name_start(&atomic_or_reduction); }
void GOMP_atomic_end(void) { GOMP_critical_name_end(&atomic_or_reduction); }

bool GOMP_single_start(void) { return swrun_call("omp.single"); }
void *GOMP_single_copy_start(void) { return GOMP_single_start() ? NULL : (void *)swrun_call("omp.broadcast", false); }
void GOMP_single_copy_end(void *data) { swrun_call("omp.broadcast", true, data); }

// Fortran passes a lock by reference, as C does.
#define LOCK_ROUTINE(type, name, request)                                 \
  type omp_##name(void *lock) { return (type)swrun_call(request, lock); } \
  ALIAS(omp_##name##_, omp_##name)

#define LOCK_ROUTINES(lock)                                     \
  LOCK_ROUTINE(void, init_##lock, "omp.reset_lock")             \
  LOCK_ROUTINE(void, init_##lock##_with_hint, "omp.reset_lock") \
  LOCK_ROUTINE(void, destroy_##lock, "omp.reset_lock")          \
  LOCK_ROUTINE(void, set_##lock, "omp.set_" #lock)              \
  LOCK_ROUTINE(void, unset_##lock, "omp.unset_" #lock)          \
  LOCK_ROUTINE(int, test_##lock, "omp.test_" #lock)

LOCK_ROUTINES(lock)
LOCK_ROUTINES(nest_lock)

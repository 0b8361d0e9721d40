// Clocks, counters and the job's settings.
#include "athread_glue.h"

long swrun_setting(int which) { return REQUEST("setting", which); }
unsigned long swrun_refuse(const char *call, const char *reason) { return REQUEST("refuse", call, reason); }
unsigned long swrun_asm_rtc(void) { return REQUEST("cycles"); }
unsigned long swrun_asm_rcid(void) { return REQUEST("register", 3); }
unsigned long swrun_asm_rcsr(unsigned long number) { return REQUEST("register", number); }

LIBRARY unsigned long get_cycles(void) { return REQUEST("cycles"); }
FORTRAN(time_cycle, (void), "cycles")
FORTRAN(stime_cycle, (void), "cycles")
LIBRARY int current_array_id_(void) { return REQUEST("register", 3); }

LIBRARY int athread_get_max_threads(void) { return swrun_setting(SWRUN_CPES); }
LIBRARY int athread_get_num_threads(void) { return swrun_setting(SWRUN_THREADS); }
SYNONYM(athread_get_max_threads_, athread_get_max_threads)
SYNONYM(athread_get_num_threads_, athread_get_num_threads)
LIBRARY long get_slave_cache_size(void) { return swrun_setting(SWRUN_CACHE_BYTES); }
LIBRARY long get_slave_ldmshare_size(void) { return swrun_setting(SWRUN_SHARED_BYTES); }

LIBRARY void penv_host0_cycle_init(void) {}
SYNONYM(penv_slave0_cycle_init, penv_host0_cycle_init)
SYNONYM(penv_slave_float_ipc_init, penv_host0_cycle_init)

LIBRARY void penv_host0_cycle_count(unsigned long *cycles) { *cycles = REQUEST("cycles"); }
SYNONYM(penv_slave0_cycle_count, penv_host0_cycle_count)

LIBRARY void penv_slave_float_ipc_count(unsigned long *operations, unsigned long *cycles) {
  *operations = REQUEST("flops");
  *cycles = REQUEST("cycles");
}

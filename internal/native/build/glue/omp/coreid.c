// The CPE's number, as O2ATH and SWGOMP give it. The symbols are weak, since
// programs that also run elsewhere bring stand-ins for some of them.
#include "omp_glue.h"

__attribute__((weak)) void get_coreid(int *id) { *id = swrun_call("omp.coreid"); }
__attribute__((weak)) void getcoreid(int *id) { *id = swrun_call("omp.get_cpe_num"); }
__attribute__((weak)) int swgomp_get_cpe_num(void) { return swrun_call("omp.get_cpe_num"); }

__attribute__((weak)) ALIAS(get_coreid_, get_coreid)
__attribute__((weak)) ALIAS(getcoreid_, getcoreid)
__attribute__((weak)) ALIAS(swgomp_get_cpe_num_, swgomp_get_cpe_num)

/* Performance counters, served from the model's. They need no setting up. */
#ifndef SWRUN_SWPERF_H
#define SWRUN_SWPERF_H

#include <swrun/both_sides.h>

SWRUN_BEGIN_C

void penv_host0_cycle_init(void), penv_host0_cycle_count(unsigned long *cycles);
void penv_slave0_cycle_init(void), penv_slave0_cycle_count(unsigned long *cycles);

/* The model counts floating-point operations, not the instructions that make them. */
void penv_slave_float_ipc_init(void), penv_slave_float_ipc_count(unsigned long *operations, unsigned long *cycles);

SWRUN_END_C

#endif

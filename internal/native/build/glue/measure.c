// The program's own say in what is measured.
#include <swrun.h>

#include "call.h"

void swrun_start(void) { swrun_call("measure.start"); }
void swrun_stop(void) { swrun_call("measure.stop"); }

void swrun_start_(void) __attribute__((alias("swrun_start")));
void swrun_stop_(void) __attribute__((alias("swrun_stop")));

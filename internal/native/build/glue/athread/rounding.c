// Each core has a rounding mode of its own, which a CPE keeps from spawn to spawn.
#include <fenv.h>

#include "athread_glue.h"

static __thread int own_mode = FE_TONEAREST;

// A spawn would otherwise start in the MPE's mode.
static void start_kernel(void (*kernel)(void *), void *argument) {
  fesetround(own_mode);
  kernel(argument);
}

LIBRARY void SET_round_mode(int mode) {
  static const int modes[] = {FE_TOWARDZERO, FE_DOWNWARD, FE_TONEAREST, FE_UPWARD};
  if (REQUEST("rounding", mode, start_kernel)) fesetround(own_mode = modes[mode]);
}

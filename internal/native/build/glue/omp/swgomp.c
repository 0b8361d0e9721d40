// SWGOMP's aids to debugging. The symbols are weak, since programs bring stand-ins for them.
#include <stdarg.h>
#include <stdio.h>

#include "omp_glue.h"

// It needs no lock here, where no core can interrupt another's call.
__attribute__((weak)) int cal_locked_printf(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  int printed = vprintf(format, arguments);
  va_end(arguments);
  return printed;
}

// It chooses the signal on which SWGOMP shows where its CPEs wait. Here Ctrl-C does that.
__attribute__((weak)) void swgomp_set_slave_wait_signal(int signal) { (void)signal; }
__attribute__((weak)) ALIAS(swgomp_set_slave_wait_signal_, swgomp_set_slave_wait_signal)

// Fortran's I/O statements. A fiber can be suspended in the middle of one, with
// libgfortran's lock held, so cores take turns at a simulated lock first.
#include "call.h"

#define WRAP(routine, before, after)              \
  void __real__gfortran_##routine(void *);        \
  void __wrap__gfortran_##routine(void *state) {  \
    if (before) swrun_call("io.begin");           \
    __real__gfortran_##routine(state);            \
    if (after) swrun_call("io.end");              \
  }

WRAP(st_read, 1, 0)
WRAP(st_read_done, 0, 1)
WRAP(st_write, 1, 0)
WRAP(st_write_done, 0, 1)

WRAP(st_open, 1, 1)
WRAP(st_close, 1, 1)
WRAP(st_inquire, 1, 1)
WRAP(st_flush, 1, 1)
WRAP(st_rewind, 1, 1)
WRAP(st_backspace, 1, 1)
WRAP(st_endfile, 1, 1)
WRAP(flush_i4, 1, 1)
WRAP(flush_i8, 1, 1)

// The layer between a program and the installed MPI, built against that MPI's
// header. The real library moves the data; package mpi is told of each
// operation, and decides when it completes in simulated time.
//
// The layer takes the PMPI_ names as well as the MPI_ ones, since the Fortran
// bindings call those. Calls that the library or the layer makes go straight through.
#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <mpi.h>
#include <sched.h>
#include <search.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "call.h"
#include "swrun_mpi/swrun_ulfm.h"

#define IN_SWRUN __attribute__((weak, visibility("default")))

// While a fiber is parked, the host's own heap, clocks and threads serve it.
// swrun_park returns false if the caller is no fiber, is parked already, or is a library's constructor.
bool swrun_park(void) IN_SWRUN;
void swrun_unpark(void) IN_SWRUN;
void *swrun_allocate(size_t bytes, uint64_t site) IN_SWRUN;
void swrun_free(void *block) IN_SWRUN;

// The program may have a malloc of its own.
void *__libc_malloc(size_t), *__libc_realloc(void *, size_t);
void __libc_free(void *);

#define REAL(name)                                      \
  ({                                                    \
    static void *real;                                  \
    if (!real) real = dlsym(RTLD_NEXT, "PMPI_" #name);  \
    (__typeof__(&PMPI_##name))real;                     \
  })

#define LIST(...) __VA_ARGS__

#define WRAP(name, parameters, arguments, before, after)              \
  static int serve_##name parameters;                                 \
  __attribute__((visibility("default"))) int PMPI_##name parameters { \
    if (!swrun_park()) return REAL(name) arguments;                   \
    before;                                                           \
    int error = serve_##name arguments;                               \
    after;                                                            \
    swrun_unpark();                                                   \
    raise_failure();                                                  \
    return error;                                                     \
  }                                                                   \
  static int serve_##name parameters

// These head the body of a call that takes simulated time, and of one that does not.
#define TIMED(name, parameters, arguments) \
  WRAP(name, parameters, arguments, swrun_call("mpi.enter", "MPI_" #name), swrun_call("mpi.leave"))
#define LOCAL(name, parameters, arguments) WRAP(name, parameters, arguments, swrun_call("mpi.local", "MPI_" #name), )

#define TRY(call)                          \
  do {                                     \
    int failure = (call);                  \
    if (failure) return failure;           \
  } while (0)

// One translation unit, so that no name of ours can clash with the program's.
#include "wire.c"

#include "errors.c"
#include "groups.c"
#include "objects.c"
#include "operation.c"

#include "collectives.c"
#include "completion.c"
#include "failures.c"
#include "meetings.c"
#include "messages.c"
#include "untimed.c"

#include "life.c"

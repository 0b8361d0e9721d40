//go:build linux && (amd64 || arm64)

// A program's life, from loading to exit.
#include <errno.h>
#include <link.h>
#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "loader.h"

struct swrun_layout swrun_layout;
bool swrun_started;

static const char *program_path;
static int (*program_main)(int, char **, char **);
static void *handle; // finds symbols in the program and its libraries

// This runs before Go's runtime, which would meet a low limit with a traceback.
__attribute__((constructor)) static void check_limit(void) {
  enum { LEAST_MB = 2048 };
  struct rlimit limit;
  if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return;
  if (limit.rlim_cur >> 20 < LEAST_MB) {
    fprintf(stderr, "swrun: ulimit -v allows %lu MB of addresses, and swrun needs at least %d MB; raise that limit\n",
            limit.rlim_cur >> 20, LEAST_MB);
    _exit(2);
  }
  mallopt(M_ARENA_MAX, 1); // each further one takes 64 MB
}

// A worker must not outlive the mpiexec that started it.
__attribute__((constructor)) static void follow_parent(void) {
  if (getenv("SWRUN_WORKER")) prctl(PR_SET_PDEATHSIG, SIGKILL);
}

bool swrun_on_fiber_stack(uint64_t sp) {
  return swrun_holds(swrun_layout.main, sp) || swrun_holds(swrun_layout.ldm, sp);
}

void swrun_begin(const struct swrun_layout *layout) {
  swrun_layout = *layout;
  swrun_find_libc();
  swrun_catch_signals();
}

struct swrun_area swrun_find_library(const void *address) {
  Dl_info info;
  struct link_map *map;
  if (!address || !dladdr1(address, &info, (void **)&map, RTLD_DL_LINKMAP)) return (struct swrun_area){0};
  // A library's code lies between its start and its dynamic section.
  return (struct swrun_area){(uint64_t)info.dli_fbase, (uint64_t)map->l_ld - (uint64_t)info.dli_fbase};
}

void *swrun_find_symbol(const char *name) { return handle ? dlsym(handle, name) : NULL; }

// Called while the program's first constructor is suspended. Returns the
// program's number among the modules that have thread-local variables.
uint64_t swrun_introduce(uint64_t self, uint64_t on_cpe, uint64_t main) {
  handle = dlopen(program_path, RTLD_NOW | RTLD_NOLOAD);
  program_main = (int (*)(int, char **, char **))main;
  swrun_link_fibers(self, on_cpe, (void *(*)(void))swrun_find_symbol("__cxa_get_globals"));
  swrun_started = true;
  size_t module = 0;
  dlinfo(handle, RTLD_DI_TLS_MODID, &module);
  return module;
}

void *__tls_get_addr(void *index);

void *swrun_library_tls(void *index) { return __tls_get_addr(index); }

// The destructors of the MPE's thread_local objects, latest first. A CPE never ends.
static struct ending {
  void (*destructor)(void *), *object;
  struct ending *next;
} *endings;

int __cxa_thread_atexit_impl(void (*destructor)(void *), void *object, void *library) {
  if (!swrun_running) return LIBC(__cxa_thread_atexit_impl)(destructor, object, library);
  if (swrun_holds(swrun_layout.cpe_stacks, (uint64_t)object) || swrun_holds(swrun_layout.ldm, (uint64_t)object))
    return 0;
  struct ending *ending = LIBC(malloc)(sizeof *ending);
  if (!ending) return -1;
  *ending = (struct ending){destructor, object, endings};
  endings = ending;
  return 0;
}

static void end_thread_locals(void) {
  while (endings) {
    struct ending *ending = endings;
    endings = ending->next;
    ending->destructor(ending->object);
  }
}

void __cxa_finalize(void *library);

// Runs the atexit handlers and destructors that have not run yet.
void swrun_finish(void) {
  end_thread_locals();
  __cxa_finalize(NULL);
}

void swrun_flush(bool fortran) {
  void (*flush_units)(int *) = (void (*)(int *))swrun_find_symbol("_gfortran_flush_i4");
  if (fortran && flush_units) flush_units(NULL);
  fflush(NULL);
}

// Registered first, so it runs last, however exit was reached.
static void exited(int status, void *unused) {
  (void)unused;
  if (!swrun_running) return;
  swrun_finish();
  swrun_call("exit", status);
}

void swrun_run(const char *path, int argc, char **argv) {
  program_path = path;
  program_invocation_name = argv[0];
  program_invocation_short_name = basename(argv[0]);
  on_exit(exited, NULL);
  if (!dlopen(path, RTLD_NOW | RTLD_GLOBAL)) swrun_call("not-loaded", dlerror());
  if (!program_main) swrun_call("not-loaded", "it was not linked by this version of swrun");
  exit(program_main(argc, argv, environ));
}

void exit(int status) {
  if (swrun_running) {
    swrun_call("exiting", status); // a CPE does not come back, since the handlers are the MPE's to run
    end_thread_locals();
  }
  LIBC(exit)(status);
  __builtin_unreachable();
}

void _exit(int status) {
  if (swrun_running) swrun_call("exit-at-once", status);
  LIBC(_exit)(status);
  __builtin_unreachable();
}

void _Exit(int status) { _exit(status); }

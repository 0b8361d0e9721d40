//go:build linux && amd64

// A program's life, from loading to exit.
#include <errno.h>
#include <link.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <threads.h>
#include <unistd.h>

#include "loader.h"

struct swrun_layout swrun_layout;
bool swrun_started;

static const char *program_path;
static int (*program_main)(int, char **, char **);
static void *handle; // finds symbols in the program and its libraries

// Package layout has these too, but they are needed before Go runs.
static const struct swrun_area main_memory = {0x110000000000, 256ul << 30}, ldm = {0x100000000000, 128ul << 30};

static int reserve_error = EPERM;

static int reserve(struct swrun_area area) {
  void *got = mmap((void *)area.start, area.bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (got == MAP_FAILED) return errno;
  return got == (void *)area.start ? 0 : EEXIST;
}

// This runs before Go's runtime, which puts its own heap at a random address.
__attribute__((constructor)) static void reserve_addresses(void) {
  if (!getenv("SWRUN_WORKER")) return;
  reserve_error = reserve(main_memory) ?: reserve(ldm);
}

bool swrun_on_fiber_stack(uint64_t sp) {
  return swrun_holds(main_memory, sp) || swrun_holds(ldm, sp);
}

int swrun_begin(const struct swrun_layout *layout) {
  if (reserve_error) return reserve_error;
  if (memcmp(&layout->main, &main_memory, sizeof ldm) || memcmp(&layout->ldm, &ldm, sizeof ldm)) return EINVAL;
  swrun_layout = *layout;
  swrun_find_libc();
  swrun_catch_signals();
  return 0;
}

struct swrun_area swrun_find_library(const void *address) {
  Dl_info info;
  struct link_map *map;
  if (!address || !dladdr1(address, &info, (void **)&map, RTLD_DL_LINKMAP)) return (struct swrun_area){0};
  // A library's code lies between its start and its dynamic section.
  return (struct swrun_area){(uint64_t)info.dli_fbase, (uint64_t)map->l_ld - (uint64_t)info.dli_fbase};
}

// Called while the program's first constructor is suspended. Returns the
// program's number among the modules that have thread-local variables.
uint64_t swrun_introduce(uint64_t self, uint64_t on_cpe, uint64_t main) {
  handle = dlopen(program_path, RTLD_NOW | RTLD_NOLOAD);
  program_main = (int (*)(int, char **, char **))main;
  swrun_link_fibers(self, on_cpe, (void *(*)(void))dlsym(handle, "__cxa_get_globals"));
  swrun_started = true;
  size_t module = 0;
  dlinfo(handle, RTLD_DI_TLS_MODID, &module);
  return module;
}

void *__tls_get_addr(void *index);

void *swrun_library_tls(void *index) { return __tls_get_addr(index); }

void __cxa_finalize(void *library);

// Runs the atexit handlers and destructors that have not run yet.
void swrun_finish(void) { __cxa_finalize(NULL); }

void swrun_flush(bool fortran) {
  void (*flush_units)(int *) = handle && fortran ? (void (*)(int *))dlsym(handle, "_gfortran_flush_i4") : NULL;
  if (flush_units) flush_units(NULL);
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
  munmap((void *)swrun_layout.image.start, swrun_layout.image.bytes);
  if (!dlopen(path, RTLD_NOW | RTLD_GLOBAL)) swrun_call("not-loaded", dlerror());
  if (!program_main) swrun_call("not-loaded", "it was not linked by this version of swrun");
  exit(program_main(argc, argv, environ));
}

void exit(int status) {
  // A CPE does not come back from this, since the handlers are the MPE's to run.
  if (swrun_running) swrun_call("exiting", status);
  LIBC(exit)(status);
  __builtin_unreachable();
}

void _exit(int status) {
  if (swrun_running) swrun_call("exit-at-once", status);
  LIBC(_exit)(status);
  __builtin_unreachable();
}

void _Exit(int status) { _exit(status); }

int __cxa_atexit(void (*destructor)(void *), void *object, void *library);

// C++ thread_local objects: the MPE's end with the program, and a CPE never ends.
int __cxa_thread_atexit_impl(void (*destructor)(void *), void *object, void *library) {
  if (!swrun_running) return LIBC(__cxa_thread_atexit_impl)(destructor, object, library);
  return swrun_holds(swrun_layout.cpe_stacks, (uint64_t)object) ? 0 : __cxa_atexit(destructor, object, NULL);
}

// Libraries may have threads of their own; these would run the program's code.
static bool runs_program(const void *routine) {
  return swrun_holds(swrun_layout.image, (uint64_t)routine) ||
         swrun_holds(swrun_find_library(dlsym(handle, "_ZNSt6thread4joinEv")), (uint64_t)routine);
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*routine)(void *), void *arg) {
  if (swrun_running && runs_program(routine)) swrun_call("thread");
  return LIBC(pthread_create)(thread, attributes, routine, arg);
}

int thrd_create(thrd_t *thread, thrd_start_t routine, void *arg) {
  if (swrun_running && runs_program(routine)) swrun_call("thread");
  return LIBC(thrd_create)(thread, routine, arg);
}

pid_t fork(void) {
  if (!swrun_running) return LIBC(fork)();
  if (swrun_holds(swrun_layout.image, CALLER)) swrun_call("fork");
  struct swrun_context *parent = swrun_running;
  swrun_running = NULL; // a library's child has no simulator to call
  pid_t child = LIBC(fork)();
  if (child) swrun_running = parent;
  return child;
}

//go:build linux && (amd64 || arm64)

// Threads and processes of the program's own, which the simulator refuses.
#include <pthread.h>
#include <threads.h>
#include <unistd.h>

#include "loader.h"

// Libraries may have threads of their own; these would run the program's code.
static bool runs_program(const void *routine) {
  return swrun_holds(swrun_layout.image, (uint64_t)routine) ||
         swrun_holds(swrun_find_library(swrun_find_symbol("_ZNSt6thread4joinEv")), (uint64_t)routine);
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

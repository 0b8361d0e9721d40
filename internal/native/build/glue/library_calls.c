// Writes the records of calls into libraries. The plugin's libraries.cc puts
// these functions around each call that may be one, and the meter's library.go
// reads what they write:
//
//   before the call   site, target, host time, arguments...
//   after it          site, 0, host time, result
#include <dlfcn.h>
#include <stdarg.h>
#include <stddef.h>

#include "call.h"

// How a callee's calls are traced. A mode of 0 is the program's own code, or the glue.
enum { INSPECTED = 2, TIMED = 4, HOST_ONLY = 8, ANNOUNCED = 16, DRAWN = 32 };

extern struct {
  uint64_t *next, *limit;
} swrun_trace;

void swrun_drain(void);
int64_t swrun_start_stopwatch(void) __attribute__((weak, visibility("default")));
int64_t swrun_stop_stopwatch(void) __attribute__((weak, visibility("default")));

// No entry is ever replaced, for then the places of libraries would decide when the simulator is asked.
enum { CALLEE_BITS = 16, CALLEES = 1 << CALLEE_BITS };
static struct callee {
  uint64_t target, mode;
} swrun_callees[CALLEES];

extern const char __ehdr_start[] __attribute__((visibility("hidden")));

static __attribute__((noinline)) uint64_t ask(uint64_t site, uint64_t target) {
  Dl_info found = {0}, simulator;
  int in_program = target >= (uint64_t)__ehdr_start && target < (uint64_t)swrun_callees;
  if (!in_program && dladdr((void *)target, &found) && dladdr(swrun_request, &simulator) &&
      found.dli_fbase == simulator.dli_fbase)
    found.dli_fname = "libc.so"; // swrun's own malloc and clocks stand in for it
  return swrun_call("library.mode", site, target, found.dli_fname ?: "", found.dli_sname ?: "");
}

static struct callee *place_of(uint64_t target) {
  uint64_t at = target * 0x9e3779b97f4a7c15 >> (64 - CALLEE_BITS);
  while (swrun_callees[at].target && swrun_callees[at].target != target) at = (at + 1) % CALLEES;
  return &swrun_callees[at];
}

uint64_t swrun_library_mode(uint64_t site, uint64_t target) {
  static unsigned known;
  struct callee *callee = place_of(target);
  if (callee->target == target) return callee->mode;
  uint64_t mode = ask(site, target);
  callee = place_of(target); // other cores have run meanwhile
  if (!callee->target && known < CALLEES / 2) {
    *callee = (struct callee){target, mode};
    known++;
  }
  return mode;
}

void swrun_enter_library(uint64_t site, uint64_t mode, uint64_t target, uint64_t count, ...) {
  if (mode & ANNOUNCED) swrun_call("output");
  if (swrun_trace.next >= swrun_trace.limit) swrun_drain();
  uint64_t *record = swrun_trace.next;
  record[0] = site;
  record[1] = target;
  record[2] = 0;
  va_list arguments;
  va_start(arguments, count);
  for (uint64_t i = 0; i < count; i++) record[3 + i] = va_arg(arguments, uint64_t);
  va_end(arguments);
  swrun_trace.next = record + 3 + count;
  if (mode & HOST_ONLY && swrun_self.rank >= 0) swrun_drain(); // which halts the run
  if (mode & TIMED) record[2] = swrun_start_stopwatch();
}

void swrun_leave_library(uint64_t site, uint64_t mode, uint64_t result) {
  uint64_t host_time = mode & TIMED ? swrun_stop_stopwatch() : 0, *record = swrun_trace.next;
  record[0] = site;
  record[1] = 0;
  record[2] = host_time;
  record[3] = mode & DRAWN ? 0 : result;
  swrun_trace.next = record + 4;
  if (mode & INSPECTED || swrun_trace.next >= swrun_trace.limit) swrun_drain();
}

//go:build linux && (amd64 || arm64)

// Measures the processor time that the host spends in a library, less what the simulator and MPI take meanwhile.
#include <time.h>

#include "loader.h"

static int64_t read_clock(clockid_t clock) {
  struct timespec now;
  LIBC(clock_gettime)(clock, &now);
  return now.tv_sec * 1000000000 + now.tv_nsec;
}

// The true figure takes a system call, so over short times the wall clock stands in for it.
static int64_t processor_time(void) {
  enum { SHORT_NS = 100000 };
  static int64_t wall, processor;
  int64_t since = read_clock(CLOCK_MONOTONIC) - wall;
  if (since < SHORT_NS) return processor + since;
  processor = read_clock(CLOCK_PROCESS_CPUTIME_ID); // the MPE would do the work of a library's threads too
  wall = read_clock(CLOCK_MONOTONIC);
  return processor;
}

static int calls;    // that are being timed
static int64_t away; // the processor time that readings leave out

// The reading is ahead by the time that a reading takes, which matters to a call of a few instructions.
int64_t swrun_start_stopwatch(void) {
  calls++;
  processor_time(); // any system call is made here
  int64_t first = processor_time(), second = processor_time();
  return second + (second - first) - away;
}

int64_t swrun_stop_stopwatch(void) {
  int64_t reading = processor_time() - away;
  calls--;
  return reading;
}

struct swrun_stopwatch swrun_pause_stopwatch(void) {
  struct swrun_stopwatch paused = {calls, calls ? processor_time() - away : 0};
  calls = 0;
  return paused;
}

void swrun_resume_stopwatch(struct swrun_stopwatch paused) {
  calls = paused.calls;
  if (calls) away = processor_time() - paused.reading;
}

//go:build linux && (amd64 || arm64)

// Every clock reads simulated time, and sleeping only moves it on.
#include <errno.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/times.h>
#include <time.h>
#include <unistd.h>

#include "loader.h"

static const uint64_t SECOND = 1000000000, MICROSECOND = 1000;
uint64_t swrun_calendar_start;

// Libraries' constructors get the host's clocks, for some time the processor against them.
static bool simulated(void) { return swrun_running && swrun_started; }

static uint64_t nanoseconds(clockid_t clock) {
  bool calendar = clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE || clock == CLOCK_TAI;
  return swrun_call("clock", calendar) + (calendar ? swrun_calendar_start * SECOND : 0);
}

static struct timeval to_timeval(uint64_t ns) { return (struct timeval){ns / SECOND, ns % SECOND / MICROSECOND}; }

int clock_gettime(clockid_t clock, struct timespec *now) {
  if (!simulated()) return LIBC(clock_gettime)(clock, now);
  uint64_t ns = nanoseconds(clock);
  *now = (struct timespec){ns / SECOND, ns % SECOND};
  return 0;
}

int timespec_get(struct timespec *now, int base) {
  return base == TIME_UTC && clock_gettime(CLOCK_REALTIME, now) == 0 ? base : 0;
}

int gettimeofday(struct timeval *now, void *zone) {
  int status = LIBC(gettimeofday)(now, zone);
  if (simulated()) *now = to_timeval(nanoseconds(CLOCK_REALTIME));
  return status;
}

time_t time(time_t *copy) {
  if (!simulated()) return LIBC(time)(copy);
  time_t now = nanoseconds(CLOCK_REALTIME) / SECOND;
  if (copy) *copy = now;
  return now;
}

clock_t clock(void) {
  return simulated() ? (clock_t)(nanoseconds(CLOCK_MONOTONIC) / (SECOND / CLOCKS_PER_SEC)) : LIBC(clock)();
}

clock_t times(struct tms *used) {
  if (!simulated()) return LIBC(times)(used);
  clock_t ticks = nanoseconds(CLOCK_MONOTONIC) / (SECOND / sysconf(_SC_CLK_TCK));
  if (used) *used = (struct tms){.tms_utime = ticks};
  return ticks;
}

int getrusage(__rusage_who_t who, struct rusage *used) {
  if (!simulated()) return LIBC(getrusage)(who, used);
  *used = (struct rusage){.ru_utime = to_timeval(who == RUSAGE_CHILDREN ? 0 : nanoseconds(CLOCK_MONOTONIC))};
  return 0;
}

int clock_nanosleep(clockid_t clock, int flags, const struct timespec *wait, struct timespec *left) {
  if (!simulated()) return LIBC(clock_nanosleep)(clock, flags, wait, left);
  if (wait->tv_sec < 0 || (uint64_t)wait->tv_nsec >= SECOND) return EINVAL;
  uint64_t ns, from = flags & TIMER_ABSTIME ? nanoseconds(clock) : 0;
  if (__builtin_mul_overflow(wait->tv_sec, SECOND, &ns) || __builtin_add_overflow(ns, wait->tv_nsec, &ns))
    ns = UINT64_MAX;
  if (ns > from) swrun_call("sleep", ns - from);
  return 0;
}

int nanosleep(const struct timespec *wait, struct timespec *left) {
  int error = clock_nanosleep(CLOCK_REALTIME, 0, wait, left);
  if (error) errno = error;
  return error ? -1 : 0;
}

int usleep(useconds_t wait) { return simulated() ? (int)swrun_call("sleep", wait * MICROSECOND) : LIBC(usleep)(wait); }

unsigned sleep(unsigned wait) { return simulated() ? swrun_call("sleep", wait * SECOND) : LIBC(sleep)(wait); }

// What the files of the OpenMP glue share. They fold GCC's entry points into a
// few requests, and do only what needs the program's own heap or stack.
#ifndef SWRUN_OMP_GLUE_H
#define SWRUN_OMP_GLUE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "call.h"

#define ALIAS(name, of) __typeof__(of) name __attribute__((alias(#of)));
#define CALLER __builtin_return_address(0)
#define ALIGNED_ALLOCA(size, alignment) \
  (void *)(((uintptr_t)__builtin_alloca((size) + (alignment) - 1) + (alignment) - 1) & -(uintptr_t)(alignment))

// The innermost task reductions that the thread can take part in.
#define THREAD_REDUCTIONS swrun_self.words[4]
// The memory that the team shares for the length of its present loop.
#define THREAD_LOOP_MEMORY swrun_self.words[5]

typedef void (*outlined)(void *);
typedef unsigned long long ull;

// These are omp_sched_t's, and GCC's own but for its second name for RUNTIME.
enum schedule { RUNTIME, STATIC, DYNAMIC, GUIDED };

// A loop's variable wraps as an unsigned one does, whatever its type.
struct loop {
  ull start, end, step, trips;
  enum schedule schedule;
  ull chunk;
  bool ordered;
};

static inline struct loop unsigned_loop(bool up, ull start, ull end, ull step) {
  ull trips = 0;
  if (up ? start < end : start > end) trips = ((up ? end - start : start - end) - 1) / (up ? step : -step) + 1;
  return (struct loop){.start = start, .end = end, .step = step, .trips = trips};
}

static inline struct loop signed_loop(long start, long end, long step) {
  const ull bias = 1ULL << 63;
  struct loop loop = unsigned_loop(step > 0, start + bias, end + bias, step);
  loop.start = start;
  loop.end = end;
  return loop;
}

static inline struct loop scheduled(struct loop loop, enum schedule schedule, long chunk) {
  loop.schedule = schedule;
  loop.chunk = chunk > 0 ? chunk : 0;
  return loop;
}

static inline struct loop sections_loop(unsigned count) { return scheduled(signed_loop(0, count, 1), DYNAMIC, 1); }

static inline void begin_loop(struct loop l) {
  swrun_call("omp.loop", l.start, l.end, l.step, l.trips, l.schedule, l.chunk, l.ordered);
}

static inline int thread_number(void) { return swrun_call("omp.get_thread_num"); }
static inline int team_size(void) { return swrun_call("omp.get_num_threads"); }

// Every thread of the team calls these at the start and the end of a worksharing construct.
void swrun_share_scratch(uintptr_t *reductions, void **memory);
void swrun_leave_loop_memory(void);

void swrun_allocate_reductions(uintptr_t *reductions, int threads);
void GOMP_taskgroup_reduction_register(uintptr_t *reductions);

// memmove, charged to the line that caller is in.
void swrun_copy(void *to, const void *from, size_t bytes, const void *caller);

#endif

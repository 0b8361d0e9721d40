// Worksharing loops and sections. GCC names an entry point for every schedule,
// for signed and unsigned variables, and for plain, ordered and doacross loops.
#include <stdarg.h>

#include "omp_glue.h"

static bool next(void *from, void *to) { return swrun_call("omp.loop.next", from, to); }

// With no from, GCC deals the trips itself and wants only the scratch memory.
static bool start(struct loop loop, bool ordered, void *from, void *to) {
  if (!from) return true;
  loop.ordered = ordered;
  begin_loop(loop);
  return next(from, to);
}

static bool start_doacross(unsigned depth, const void *counts, enum schedule schedule, long chunk, void *from,
                           void *to) {
  begin_loop(scheduled(unsigned_loop(true, 0, *(const ull *)counts, 1), schedule, chunk));
  swrun_call("omp.doacross", depth, counts);
  return next(from, to);
}

static enum schedule schedule_of(long code) { return code & 3; }

#define SIGNED_BOUNDS long first, long end, long step
#define SIGNED_LOOP signed_loop(first, end, step)
#define UNSIGNED_BOUNDS bool up, ull first, ull end, ull step
#define UNSIGNED_LOOP unsigned_loop(up, first, end, step)

#define NEXT(name) \
  bool name##_next(void *from, void *to) { return next(from, to); }

#define CHUNKED(name, sign, schedule, ordered)                                \
  bool name##_start(sign##_BOUNDS, long chunk, void *from, void *to) {        \
    return start(scheduled(sign##_LOOP, schedule, chunk), ordered, from, to); \
  }                                                                           \
  NEXT(name)

#define AT_RUN_TIME(name, sign, ordered)                                                                   \
  bool name##_start(sign##_BOUNDS, void *from, void *to) { return start(sign##_LOOP, ordered, from, to); } \
  NEXT(name)

#define WITH_SCRATCH(name, sign, ordered) \
  bool name##_start(sign##_BOUNDS, long code, long chunk, void *from, void *to, uintptr_t *reductions, \
                    void **memory) { \
    swrun_share_scratch(reductions, memory); \
    return start(scheduled(sign##_LOOP, schedule_of(code), chunk), ordered, from, to); \
  }

#define DOACROSS(name, schedule)                                                      \
  bool name##_start(unsigned depth, void *counts, long chunk, void *from, void *to) { \
    return start_doacross(depth, counts, schedule, chunk, from, to);                  \
  }

#define LOOPS(prefix, sign)                                                                             \
  CHUNKED(prefix##_static, sign, STATIC, false)                                                         \
  CHUNKED(prefix##_dynamic, sign, DYNAMIC, false)                                                       \
  CHUNKED(prefix##_guided, sign, GUIDED, false)                                                         \
  CHUNKED(prefix##_nonmonotonic_dynamic, sign, DYNAMIC, false)                                          \
  CHUNKED(prefix##_nonmonotonic_guided, sign, GUIDED, false)                                            \
  CHUNKED(prefix##_ordered_static, sign, STATIC, true)                                                  \
  CHUNKED(prefix##_ordered_dynamic, sign, DYNAMIC, true)                                                \
  CHUNKED(prefix##_ordered_guided, sign, GUIDED, true)                                                  \
  AT_RUN_TIME(prefix##_runtime, sign, false)                                                            \
  AT_RUN_TIME(prefix##_nonmonotonic_runtime, sign, false)                                               \
  AT_RUN_TIME(prefix##_maybe_nonmonotonic_runtime, sign, false)                                         \
  AT_RUN_TIME(prefix##_ordered_runtime, sign, true)                                                     \
  WITH_SCRATCH(prefix, sign, false)                                                                     \
  WITH_SCRATCH(prefix##_ordered, sign, true)                                                            \
  DOACROSS(prefix##_doacross_static, STATIC)                                                            \
  DOACROSS(prefix##_doacross_dynamic, DYNAMIC)                                                          \
  DOACROSS(prefix##_doacross_guided, GUIDED)                                                            \
  bool prefix##_doacross_runtime_start(unsigned depth, void *counts, void *from, void *to) {            \
    return start_doacross(depth, counts, RUNTIME, 0, from, to);                                         \
  }                                                                                                     \
  bool prefix##_doacross_start(unsigned depth, void *counts, long code, long chunk, void *from, void *to, \
                               uintptr_t *reductions, void **memory) {                                  \
    swrun_share_scratch(reductions, memory);                                                            \
    return start_doacross(depth, counts, schedule_of(code), chunk, from, to);                           \
  }

LOOPS(GOMP_loop, SIGNED)
LOOPS(GOMP_loop_ull, UNSIGNED)

void GOMP_loop_end_nowait(void) { swrun_leave_loop_memory(); }

void GOMP_loop_end(void) {
  swrun_leave_loop_memory();
  swrun_call("omp.barrier");
}

bool GOMP_loop_end_cancel(void) {
  GOMP_loop_end();
  return false;
}

void GOMP_ordered_start(void) { swrun_call("omp.ordered.enter"); }
void GOMP_ordered_end(void) { swrun_call("omp.ordered.leave"); }

void GOMP_doacross_post(void *iteration) { swrun_call("omp.doacross.post", iteration); }
ALIAS(GOMP_doacross_ull_post, GOMP_doacross_post)

void GOMP_doacross_wait(ull first, ...) {
  size_t depth = swrun_call("omp.doacross.depth");
  ull iteration[depth];
  va_list rest;
  va_start(rest, first);
  for (size_t i = 0; i < depth; i++) iteration[i] = i ? va_arg(rest, ull) : first;
  va_end(rest);
  swrun_call("omp.doacross.wait", iteration);
}
ALIAS(GOMP_doacross_ull_wait, GOMP_doacross_wait)

unsigned GOMP_sections_next(void) { return swrun_call("omp.section.next"); }

unsigned GOMP_sections2_start(unsigned count, uintptr_t *reductions, void **memory) {
  swrun_share_scratch(reductions, memory);
  begin_loop(sections_loop(count));
  return GOMP_sections_next();
}

unsigned GOMP_sections_start(unsigned count) { return GOMP_sections2_start(count, NULL, NULL); }

ALIAS(GOMP_sections_end, GOMP_loop_end)
ALIAS(GOMP_sections_end_nowait, GOMP_loop_end_nowait)
ALIAS(GOMP_sections_end_cancel, GOMP_loop_end_cancel)

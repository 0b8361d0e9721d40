// The parallel construct, alone and combined. The flags that GCC passes last
// only bind threads to places, and a CPE's thread is bound already.
#include "offload.h"
#include "omp_glue.h"

// The team runs body, which is or calls the construct's own.
static unsigned parallel(outlined own, outlined body, void *data, unsigned threads) {
  uint64_t outer = THREAD_LOOP_MEMORY;
  THREAD_LOOP_MEMORY = 0;
  threads = swrun_call("omp.parallel", body, data, threads, swrun_on_cpe ? NULL : swrun_find_region(own));
  THREAD_LOOP_MEMORY = outer;
  return threads;
}

void GOMP_parallel(outlined body, void *data, unsigned threads) { parallel(body, body, data, threads); }

struct combined {
  outlined body;
  void *data;
  struct loop loop;
};

static void begin_loop_and_run(void *combined) {
  struct combined *c = combined;
  begin_loop(c->loop);
  c->body(c->data);
}

static void parallel_loop(outlined body, void *data, unsigned threads, struct loop loop) {
  parallel(body, begin_loop_and_run, &(struct combined){body, data, loop}, threads);
}

#define PARALLEL_LOOP(name, schedule) \
  void GOMP_parallel_loop_##name(outlined body, void *data, unsigned threads, long start, long end, long step, \
                                 long chunk) { \
    parallel_loop(body, data, threads, scheduled(signed_loop(start, end, step), schedule, chunk)); \
  }

PARALLEL_LOOP(static, STATIC)
PARALLEL_LOOP(dynamic, DYNAMIC)
PARALLEL_LOOP(guided, GUIDED)
ALIAS(GOMP_parallel_loop_nonmonotonic_dynamic, GOMP_parallel_loop_dynamic)
ALIAS(GOMP_parallel_loop_nonmonotonic_guided, GOMP_parallel_loop_guided)

void GOMP_parallel_loop_runtime(outlined body, void *data, unsigned threads, long start, long end, long step) {
  parallel_loop(body, data, threads, signed_loop(start, end, step));
}
ALIAS(GOMP_parallel_loop_nonmonotonic_runtime, GOMP_parallel_loop_runtime)
ALIAS(GOMP_parallel_loop_maybe_nonmonotonic_runtime, GOMP_parallel_loop_runtime)

void GOMP_parallel_sections(outlined body, void *data, unsigned threads, unsigned sections) {
  parallel_loop(body, data, threads, sections_loop(sections));
}

// GCC puts the reductions first in the region's data.
static void join_reductions_and_run(void *combined) {
  struct combined *c = combined;
  uintptr_t *reductions = *(uintptr_t **)c->data;
  if (thread_number() == 0) swrun_allocate_reductions(reductions, team_size());
  swrun_call("omp.barrier");
  uint64_t outer = THREAD_REDUCTIONS;
  THREAD_REDUCTIONS = (uintptr_t)reductions;
  c->body(c->data);
  THREAD_REDUCTIONS = outer;
}

unsigned GOMP_parallel_reductions(outlined body, void *data, unsigned threads) {
  return parallel(body, join_reductions_and_run, &(struct combined){.body = body, .data = data}, threads);
}

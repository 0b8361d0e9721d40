// Explicit tasks. Each runs at once, so there is never one to wait for.
#include "omp_glue.h"

enum { FINAL = 1 << 1, UP = 1 << 8, GRAINSIZE = 1 << 9, REDUCTION = 1 << 12, STRICT = 1 << 14 };

struct task {
  outlined body;
  void *data;
  void (*copy)(void *to, void *from);
  long size, alignment;
  unsigned flags;
};

// A taskloop's task finds its bounds at the start of its data.
static void run(const struct task *task, const ull bounds[2]) {
  ull *data = task->data;
  if (task->copy) {
    data = ALIGNED_ALLOCA(task->size, task->alignment);
    task->copy(data, task->data);
  }
  if (bounds) data[0] = bounds[0], data[1] = bounds[1];
  swrun_call("omp.task", task->body, data, task->flags & FINAL);
}

#define TASK_PARAMETERS outlined body, void *data, void (*copy)(void *, void *), long size, long alignment
#define TASK &(struct task){body, data, copy, size, alignment, flags}

void GOMP_task(TASK_PARAMETERS, bool deferrable, unsigned flags) {
  (void)deferrable;
  run(TASK, NULL);
}

// The clause is num_tasks or grainsize, or 0 if there is neither.
static void taskloop(const struct task *task, ull clause, struct loop loop) {
  if (task->flags & REDUCTION) GOMP_taskgroup_reduction_register(((uintptr_t **)task->data)[2]);
  bool by_grain = clause && task->flags & GRAINSIZE;
  ull tasks = by_grain ? loop.trips / clause : clause ? clause : (ull)team_size();
  if (tasks == 0) tasks = 1;
  for (ull done = 0, i = 0; done < loop.trips; i++) {
    ull trips = by_grain && task->flags & STRICT ? clause : loop.trips / tasks + (i < loop.trips % tasks);
    ull from = loop.start + done * loop.step;
    done += trips;
    run(task, (ull[]){from, done < loop.trips ? from + trips * loop.step : loop.end});
  }
}

void GOMP_taskloop(TASK_PARAMETERS, unsigned flags, ull clause, int priority, long start, long end, long step) {
  (void)priority;
  taskloop(TASK, clause, signed_loop(start, end, step));
}

void GOMP_taskloop_ull(TASK_PARAMETERS, unsigned flags, ull clause, int priority, ull start, ull end, ull step) {
  (void)priority;
  taskloop(TASK, clause, unsigned_loop(flags & UP, start, end, step));
}

// All that is left of a task scheduling point is its flush.
void GOMP_taskwait(void) { swrun_call("omp.flush"); }
ALIAS(GOMP_taskwait_depend, GOMP_taskwait)
ALIAS(GOMP_taskwait_depend_nowait, GOMP_taskwait)
ALIAS(GOMP_taskyield, GOMP_taskwait)
ALIAS(GOMP_taskgroup_end, GOMP_taskwait)

void GOMP_taskgroup_start(void) {}

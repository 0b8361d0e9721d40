// Explicit tasks. A program that links this file has barriers that run tasks.
#include "task.h"

#include <stdlib.h>
#include <string.h>

enum { UP = 1 << 8, GRAINSIZE = 1 << 9, NOGROUP = 1 << 11, REDUCTION = 1 << 12, STRICT = 1 << 14 };

// Data up to this size travels in the task's descriptor, and so reaches the stack of whoever runs it.
enum { SMALL = 256, SMALL_ALIGNMENT = 16 };

// The runtime calls this to run a task, to free its block, or both. Given a size, it copies the data first.
static void perform(outlined body, uint64_t reductions, void *data, size_t size, void *block) {
  if (size) data = memcpy(__builtin_alloca(size), data, size);
  uint64_t outer = THREAD_REDUCTIONS;
  THREAD_REDUCTIONS = reductions;
  if (body) body(data);
  THREAD_REDUCTIONS = outer;
  if (block) free(block);
}

static void finish_tasks(void) { swrun_call("omp.tasks.finish"); }

__attribute__((constructor(101))) static void announce_tasks(void) {
  swrun_call("omp.tasks.linked", perform);
  atexit(finish_tasks);
}

void swrun_create_task(struct task *task) {
  void *block = NULL, *data = task->data;
  if (task->copy || task->size > SMALL || task->alignment > SMALL_ALIGNMENT) {
    block = malloc(task->size + task->alignment);
    if (!block) abort();
    data = (void *)(((uintptr_t)block + task->alignment - 1) & -(uintptr_t)task->alignment);
    if (task->copy) task->copy(data, task->data);
    else memcpy(data, task->data, task->size);
  }
  if (task->bounds) memcpy(data, task->bounds, 2 * sizeof(ull));
  swrun_call("omp.task", task, block, data, THREAD_REDUCTIONS);
}

#define TASK_PARAMETERS outlined body, void *data, void (*copy)(void *, void *), long size, long alignment
#define TASK \
  {.body = body, \
   .data = data, \
   .copy = copy, \
   .size = size, \
   .alignment = alignment, \
   .flags = flags, \
   .priority = priority, \
   .caller = CALLER}

void GOMP_task(TASK_PARAMETERS, bool deferrable, unsigned flags, void **depend, int priority, uintptr_t *event) {
  struct task task = TASK;
  if (deferrable) task.flags |= TASK_IF;
  if (flags & TASK_DEPEND) task.depend = depend;
  if (flags & TASK_DETACH) {
    task.event = *event = swrun_call("omp.detach");
    if (data) *(uintptr_t *)data = task.event;
  }
  swrun_create_task(&task);
}

void omp_fulfill_event(uintptr_t event) { swrun_call("omp.fulfil", event); }
ALIAS(omp_fulfill_event_, omp_fulfill_event) // Fortran passes it by value too

// The clause is num_tasks or grainsize, or 0 if there is neither.
static void taskloop(struct task task, ull clause, struct loop loop) {
  if (!(task.flags & NOGROUP)) swrun_call("omp.taskgroup.enter");
  if (task.flags & REDUCTION) GOMP_taskgroup_reduction_register(((uintptr_t **)task.data)[2]);
  bool by_grain = clause && task.flags & GRAINSIZE;
  ull tasks = by_grain ? loop.trips / clause : clause ? clause : (ull)team_size();
  if (tasks == 0) tasks = 1;
  for (ull done = 0, i = 0; done < loop.trips; i++) {
    ull trips = by_grain && task.flags & STRICT ? clause : loop.trips / tasks + (i < loop.trips % tasks);
    ull from = loop.start + done * loop.step;
    done += trips;
    task.bounds = (ull[]){from, done < loop.trips ? from + trips * loop.step : loop.end};
    swrun_create_task(&task);
  }
  swrun_call("omp.taskloop.made");
  if (!(task.flags & NOGROUP)) swrun_call("omp.taskgroup.leave");
}

void GOMP_taskloop(TASK_PARAMETERS, unsigned flags, ull clause, int priority, long start, long end, long step) {
  taskloop((struct task)TASK, clause, signed_loop(start, end, step));
}

void GOMP_taskloop_ull(TASK_PARAMETERS, unsigned flags, ull clause, int priority, ull start, ull end, ull step) {
  taskloop((struct task)TASK, clause, unsigned_loop(flags & UP, start, end, step));
}

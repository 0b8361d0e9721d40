// An explicit task, as the glue hands it to the runtime.
#ifndef SWRUN_TASK_H
#define SWRUN_TASK_H

#include "omp_glue.h"

enum { TASK_FINAL = 1 << 1, TASK_DEPEND = 1 << 3, TASK_IF = 1 << 10, TASK_DETACH = 1 << 13 };
enum { TASK_PLAIN_TARGET = 1 << 30 }; // ours: its data is a target region that is ready to launch

struct task {
  outlined body;
  void *data;
  void (*copy)(void *to, void *from); // NULL if the bytes will do
  long size, alignment;
  long flags, priority;
  void **depend;
  uintptr_t event;
  const ull *bounds; // of a taskloop's task, which finds them at the start of its data
  const void *caller;
};

void swrun_create_task(struct task *task);

// Whatever links a file with this links the tasks too.
#define NEEDS_TASKS __attribute__((used)) static void (*const needs_tasks)(struct task *) = swrun_create_task;

#endif

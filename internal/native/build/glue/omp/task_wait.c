// Waits for tasks. In a program that has none, each is only a flush.
#include "omp_glue.h"

void GOMP_taskwait(void) { swrun_call("omp.taskwait"); }
void GOMP_taskyield(void) { swrun_call("omp.taskyield"); }
void GOMP_taskgroup_start(void) { swrun_call("omp.taskgroup.enter"); }
void GOMP_taskgroup_end(void) { swrun_call("omp.taskgroup.leave"); }

void GOMP_taskwait_depend(void **depend) { swrun_call("omp.task.empty", depend, false, CALLER); }
void GOMP_taskwait_depend_nowait(void **depend) { swrun_call("omp.task.empty", depend, true, CALLER); }

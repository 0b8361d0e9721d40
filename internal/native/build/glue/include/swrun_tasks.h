/* Task graphs, events, variants and replication, for which GCC has no syntax.
   In Fortran: use swrun_tasks */
#ifndef SWRUN_TASKS_H
#define SWRUN_TASKS_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef uintptr_t swrun_handle;

/* Chooses the scheduler of later regions, such as "least-work+critical-first". */
void swrun_scheduler(const char *name);

/* Labels the next task, taskloop or target region in graphs and findings. */
void swrun_task_name(const char *name);

/* The tasks and target regions between begin and end are recorded once. Later,
   begin runs them again and returns 0, and end waits for them:

     if (swrun_graph_begin(g)) { ...create them... }
     swrun_graph_end(g); */
swrun_handle swrun_graph(const char *name);
int swrun_graph_begin(swrun_handle graph);
void swrun_graph_end(swrun_handle graph);
void swrun_graph_reset(swrun_handle graph);
void swrun_graph_dot(swrun_handle graph, const char *path);

/* An omp_event_handle_t of a detach clause is such a handle too. */
swrun_handle swrun_event(const char *name);
void swrun_attach(swrun_handle event); /* the next task starts once it is fulfilled */
void swrun_notify(swrun_handle event); /* the next task fulfils it as it ends */
void swrun_fulfil(swrun_handle event);
void swrun_await(swrun_handle event);
void swrun_rearm(swrun_handle event); /* uses up one fulfilment */

/* Has the MPE call function while the CPEs run the next target region. */
void swrun_meanwhile(void (*function)(void *), void *argument);

/* A function with several versions. The rules are metric:threshold:weight, with
   commas between them. A call returns the version that ran, counted from 0. */
enum { SWRUN_ON_MPE, SWRUN_ON_CPES };
swrun_handle swrun_variants(const char *name, const char *rules);
void swrun_variant(swrun_handle variants, const char *name, int where, void (*function)(void *));
int swrun_variants_call(swrun_handle variants, void *argument);
void swrun_variants_force(swrun_handle variants, const char *name); /* "" frees the choice */

/* Runs the functions, in turn, as that many tasks, and waits for them. Each writes
   only its own copy of out, which is count elements of size bytes. Then out gets
   each element that a majority has, or the copy whose index vote returns; the
   copies lie side by side. Returns whether a replica was overruled. */
enum { SWRUN_SPATIAL = 1, SWRUN_TEMPORAL = 2, SWRUN_REPLICA_PRIVATE = 4 /* a copy does not start as out */ };
typedef void (*swrun_replica)(void *argument, void *out);
typedef int (*swrun_vote)(void *argument, void *copies);
int swrun_replicate(int replicas, int flags, void *argument, void *out, size_t size, size_t count,
                    const swrun_replica *functions, int function_count, swrun_vote vote);

#ifdef __cplusplus
}
#endif

#endif

// swrun_replicate, which gets the replicas their copies from the program's heap.
#include <stdlib.h>
#include <swrun_tasks.h>

#include "task.h"

NEEDS_TASKS

struct replication {
  void *argument, *out;
  size_t size, count;
  long replicas, flags;
  const swrun_replica *functions;
  long function_count;
  swrun_vote vote;
  const void *caller;
  void *copies;
};

static int replicate(struct replication r) {
  size_t bytes;
  if (!__builtin_mul_overflow(r.size, r.count, &bytes))
    r.copies = reallocarray(NULL, r.replicas + 1, bytes ? bytes : 1);
  int overruled = swrun_call("omp.replicate", &r);
  free(r.copies);
  return overruled;
}

int swrun_replicate(int replicas, int flags, void *argument, void *out, size_t size, size_t count,
                    const swrun_replica *functions, int function_count, swrun_vote vote) {
  return replicate(
      (struct replication){argument, out, size, count, replicas, flags, functions, function_count, vote, CALLER, NULL});
}

// Fortran has no arrays of procedures, so it gives up to three. An absent argument is NULL.
int swrun_replicate_(const int *replicas, const int *flags, void *argument, void *out, const int *size,
                     const int *count, swrun_replica first, swrun_replica second, swrun_replica third,
                     swrun_vote vote) {
  swrun_replica functions[] = {first, second ? second : third, third};
  return replicate((struct replication){argument, out, *size, *count, *replicas, *flags, functions,
                                        1 + !!second + !!third, vote, CALLER, NULL});
}

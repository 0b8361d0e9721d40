// The calls of swrun_directives.h, each with its Fortran twin.
#include <stddef.h>
#include <swrun_directives.h>

#include "task.h"

NEEDS_TASKS

int swrun_taskgraph(unsigned long place, long id, int reset, int condition, const char *function) {
  return swrun_call("omp.taskgraph", place, id, reset, condition, function, __builtin_frame_address(0));
}

int swrun_taskgraph_(long place, long id, long reset, long condition) {
  return swrun_taskgraph(place, id, reset != 0, condition != 0, "");
}

void swrun_taskgraph_end(void) { swrun_call("omp.taskgraph_end"); }
ALIAS(swrun_taskgraph_end_, swrun_taskgraph_end)

void swrun_taskgraph_left(void) { swrun_call("omp.taskgraph_left"); }

void swrun_replicas(long count, long strategy) { swrun_call("omp.replicas", count, strategy, CALLER); }
ALIAS(swrun_replicas_, swrun_replicas)

void swrun_replica_part(void *address, long bytes, int shaped) {
  swrun_call("omp.replica_part", address, bytes, shaped);
}

int swrun_replicas_next(void) { return swrun_call("omp.replicas_next"); }
ALIAS(swrun_replicas_next_, swrun_replicas_next)

void swrun_replica_load(long part, void *variable) { swrun_call("omp.replica_load", part, variable); }
void swrun_replica_store(long part, void *variable) { swrun_call("omp.replica_store", part, variable); }
void *swrun_replica_copy(long part) { return (void *)swrun_call("omp.replica_copy", part); }

// How gfortran describes a variable of any rank.
struct descriptor {
  void *first;
  long offset, element_bytes;
  int version;
  signed char rank, type;
  long span;
  struct {
    long stride, lower, upper;
  } dimensions[];
};

// With no shape, elements is -1. So are the bytes of an array with gaps, or one too small for its shape.
void swrun_replica_part_(const struct descriptor *variable, long elements) {
  long all = 1;
  bool solid = variable->first;
  for (int i = 0; solid && i < variable->rank; i++) {
    long extent = variable->dimensions[i].upper - variable->dimensions[i].lower + 1;
    solid = extent <= 1 || all == 0 || variable->dimensions[i].stride == all;
    all *= extent > 0 ? extent : 0;
  }
  if (elements == -1) elements = all;
  swrun_replica_part(variable->first, solid && elements <= all ? elements * variable->element_bytes : -1, 0);
}

void swrun_replica_load_(long part, const struct descriptor *variable) { swrun_replica_load(part, variable->first); }
void swrun_replica_store_(long part, const struct descriptor *variable) { swrun_replica_store(part, variable->first); }

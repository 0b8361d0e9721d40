/* What the driver makes of taskgraph and replicated. A program does not use this itself. */
#ifndef SWRUN_DIRECTIVES_H
#define SWRUN_DIRECTIVES_H

#ifdef __cplusplus
#define SWRUN_CAST(pointer) (__typeof__(&*pointer))
#define SWRUN_PLAIN(variable) sizeof(swrun_plain<__is_trivially_copyable(__typeof__(variable))>)
template <bool plain> struct swrun_plain {
  static_assert(plain, "replicas copy and compare a variable's bytes, so it must own no memory");
};
extern "C" {
#else
#define SWRUN_CAST(pointer)
#define SWRUN_PLAIN(variable) 0
#endif

/* The function tells the instances of a template apart. */
int swrun_taskgraph(unsigned long place, long id, int reset, int condition, const char *function);
void swrun_taskgraph_end(void);

void swrun_taskgraph_left(void);

static __inline__ __attribute__((__always_inline__, __artificial__)) void swrun_check_graph(const int *open) {
  if (*open) swrun_taskgraph_left();
}

/* The remainder compiles only for an integer. */
#define SWRUN_INTEGER(value) ((void)sizeof((value) % 1), (value))

#define SWRUN_TASKGRAPH(place, id, reset, condition)                                             \
  for (int swrun_in_graph __attribute__((__cleanup__(swrun_check_graph))) = 1; swrun_in_graph;   \
       swrun_taskgraph_end(), swrun_in_graph = 0)                                                \
    if (!swrun_taskgraph(place, SWRUN_INTEGER(id), !!reset, !!condition, __PRETTY_FUNCTION__)) { \
    } else

void swrun_replicas(long count, long strategy);
void swrun_replica_part(void *address, long bytes, int shaped);
int swrun_replicas_next(void);
void swrun_replica_load(long part, void *variable);
void swrun_replica_store(long part, void *variable);
void *swrun_replica_copy(long part);

#define SWRUN_PART(variable) ((void)SWRUN_PLAIN(variable), swrun_replica_part((void *)&variable, sizeof variable, 0))
#define SWRUN_SHAPED_PART(pointer, bytes) ((void)SWRUN_PLAIN(*pointer), swrun_replica_part((void *)pointer, bytes, 1))
#define SWRUN_SHAPED_COPY(part, pointer)                                                                    \
  for (__typeof__(&*pointer) pointer __attribute__((unused)) = SWRUN_CAST(pointer) swrun_replica_copy(part); \
       swrun_once; swrun_once = 0)

#ifdef __cplusplus
}
#endif

#endif

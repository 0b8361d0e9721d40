// The calls of swrun_tasks.h, each with its Fortran twin. A text travels with its length.
#include <string.h>
#include <swrun_tasks.h>

#include "task.h"

// Target regions can be in graphs and wait for events, even in a program with no task.
NEEDS_TASKS

#define TEXT(text) text, (text) ? strlen(text) : 0

#define OF_TEXT(type, name)                                                                \
  type swrun_##name(const char *text) { return (type)swrun_call("omp." #name, TEXT(text)); } \
  type swrun_##name##_(const char *text, size_t length) { return (type)swrun_call("omp." #name, text, length); }

#define OF_HANDLE(type, name) \
  type swrun_##name(swrun_handle handle) { \
    return (type)swrun_call("omp." #name, handle, __builtin_frame_address(0)); \
  } \
  type swrun_##name##_(const swrun_handle *handle) { return swrun_##name(*handle); }

#define OF_BOTH(name) \
  void swrun_##name(swrun_handle handle, const char *text) { swrun_call("omp." #name, handle, TEXT(text)); } \
  void swrun_##name##_(const swrun_handle *handle, const char *text, size_t length) { \
    swrun_call("omp." #name, *handle, text, length); \
  }

OF_TEXT(void, scheduler)
OF_TEXT(void, task_name)
OF_TEXT(swrun_handle, graph)
OF_HANDLE(int, graph_begin)
OF_HANDLE(void, graph_end)
OF_HANDLE(void, graph_reset)
OF_BOTH(graph_dot)
OF_TEXT(swrun_handle, event)
OF_HANDLE(void, attach)
OF_HANDLE(void, notify)
OF_HANDLE(void, fulfil)
OF_HANDLE(void, await)
OF_HANDLE(void, rearm)
OF_BOTH(variants_force)

void swrun_meanwhile(outlined function, void *argument) { swrun_call("omp.meanwhile", function, argument); }
ALIAS(swrun_meanwhile_, swrun_meanwhile)

swrun_handle swrun_variants(const char *name, const char *rules) {
  return swrun_call("omp.variants", TEXT(name), TEXT(rules));
}

swrun_handle swrun_variants_(const char *name, const char *rules, size_t name_length, size_t rules_length) {
  return swrun_call("omp.variants", name, name_length, rules, rules_length);
}

void swrun_variant(swrun_handle variants, const char *name, int where, outlined function) {
  swrun_call("omp.variant", variants, TEXT(name), where, function);
}

void swrun_variant_(const swrun_handle *variants, const char *name, const int *where, outlined function,
                    size_t length) {
  swrun_call("omp.variant", *variants, name, length, *where, function);
}

int swrun_variants_call(swrun_handle variants, void *argument) {
  return swrun_call("omp.variants_call", variants, argument);
}
int swrun_variants_call_(const swrun_handle *variants, void *argument) {
  return swrun_variants_call(*variants, argument);
}

// The omp_ routines that ask and set, for C and Fortran. Fortran passes by
// reference, and has a second form of each for integers and logicals of kind 8.
#include <stdio.h>
#include <stdlib.h>

#include "omp_glue.h"

static int narrowed(int64_t n) { return n > INT32_MAX ? INT32_MAX : n < INT32_MIN ? INT32_MIN : n; }

#define RETURNS(name, value)                \
  int omp_##name(void) { return value; } \
  ALIAS(omp_##name##_, omp_##name)

#define QUERY(name) RETURNS(name, swrun_call("omp." #name))

#define OF_INTEGER(type, name)                                             \
  type omp_##name(int n) { return (type)swrun_call("omp." #name, n); }     \
  type omp_##name##_(const int32_t *n) { return omp_##name(*n); }          \
  type omp_##name##_8_(const int64_t *n) { return omp_##name(narrowed(*n)); }

QUERY(get_thread_num)
QUERY(get_num_threads)
QUERY(get_max_threads)
QUERY(get_thread_limit)
QUERY(get_num_procs)
QUERY(get_team_num)
QUERY(get_num_teams)
QUERY(get_max_teams)
QUERY(get_teams_thread_limit)
QUERY(get_level)
QUERY(get_active_level)
QUERY(get_max_active_levels)
QUERY(get_dynamic)
QUERY(get_max_task_priority)
QUERY(get_num_devices)
QUERY(get_initial_device)
QUERY(get_default_device)
QUERY(get_device_num)
QUERY(in_parallel)
QUERY(in_final)
QUERY(in_explicit_task)
QUERY(is_initial_device)

OF_INTEGER(int, get_ancestor_thread_num)
OF_INTEGER(int, get_team_size)
OF_INTEGER(void, set_num_threads)
OF_INTEGER(void, set_num_teams)
OF_INTEGER(void, set_teams_thread_limit)
OF_INTEGER(void, set_max_active_levels)
OF_INTEGER(void, set_dynamic)
OF_INTEGER(void, set_default_device)

// There is no nested parallelism, no cancellation, no list of places, and nothing to pause.
RETURNS(get_supported_active_levels, 1)
RETURNS(get_nested, false)
RETURNS(get_cancellation, false)
RETURNS(get_proc_bind, 0)
RETURNS(get_num_places, 0)
RETURNS(get_place_num, -1)
RETURNS(get_place_num_procs, 0)
RETURNS(get_partition_num_places, 0)
RETURNS(pause_resource, 0)
RETURNS(pause_resource_all, 0)
ALIAS(omp_get_place_num_procs_8_, omp_get_place_num_procs)

#define DOES_NOTHING(name)         \
  void omp_##name(void) {}         \
  ALIAS(omp_##name##_, omp_##name) \
  ALIAS(omp_##name##_8_, omp_##name)

DOES_NOTHING(set_nested)
DOES_NOTHING(get_place_proc_ids)
DOES_NOTHING(get_partition_place_nums)

void omp_set_schedule(unsigned kind, int chunk) { swrun_call("omp.set_schedule", kind, chunk); }
void omp_set_schedule_(const int32_t *kind, const int32_t *chunk) { omp_set_schedule(*kind, *chunk); }
void omp_set_schedule_8_(const int32_t *kind, const int64_t *chunk) { omp_set_schedule(*kind, narrowed(*chunk)); }

void omp_get_schedule(unsigned *kind, int *chunk) {
  *kind = swrun_call("omp.get_schedule_kind");
  *chunk = swrun_call("omp.get_schedule_chunk");
}

// Fortran has no name for the top bit, which says monotonic.
void omp_get_schedule_(unsigned *kind, int32_t *chunk) {
  omp_get_schedule(kind, chunk);
  *kind &= INT32_MAX;
}

void omp_get_schedule_8_(unsigned *kind, int64_t *chunk) {
  int32_t narrow;
  omp_get_schedule_(kind, &narrow);
  *chunk = narrow;
}

// The error directive. A length of -1 marks a C string.
void GOMP_warning(const char *message, size_t length) {
  fprintf(stderr, "OpenMP error directive: %.*s\n", (int)length, message ? message : "");
}

void GOMP_error(const char *message, size_t length) {
  GOMP_warning(message, length);
  exit(EXIT_FAILURE);
}

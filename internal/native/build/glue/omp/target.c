// Target regions. Main memory is shared, so only firstprivate copies anything.
#include <stdlib.h>
#include <string.h>

#include "offload.h"
#include "task.h"

// A region is a task only in a program that has others.
#pragma weak swrun_create_task

enum { NOWAIT = 1, MAP_KIND_BITS = 0xff, MAP_ALIGNMENT_SHIFT = 8 };
enum { MAP_POINTER = 4, MAP_DESCRIPTOR = 5, MAP_FIRSTPRIVATE = 12, MAP_ALWAYS_POINTER = 29 };
enum { ARG_FOLLOWS = 0x80, ARG_ID_BITS = 0xff7f, ARG_THREAD_LIMIT = 0x200, ARG_VALUE_SHIFT = 16 };

// Its start is mirrored in package omp.
struct target {
  const struct swrun_region *region;
  outlined body;
  int device, thread_limit;
  size_t count;
  void **addresses;
  const size_t *sizes;
  const unsigned short *kinds;
  const void *caller;
  bool nowait;
  void **depend; // only until GOMP_target_ext returns
};

static bool is_private(const struct target *t, size_t i) {
  return (t->kinds[i] & MAP_KIND_BITS) == MAP_FIRSTPRIVATE && t->addresses[i];
}

static bool has_private(const struct target *t) {
  for (size_t i = 0; i < t->count; i++)
    if (is_private(t, i)) return true;
  return false;
}

static void launch(const struct target *t, outlined function, const void *argument) {
  swrun_call("omp.target", t->region, function, argument, t->device, t->thread_limit, t->nowait, t->depend);
}

// Makes the copies on the caller's stack. A CPE then runs the body, and the MPE launches it.
static void with_private_copies(const struct target *t, bool launched) {
  void *addresses[t->count];
  for (size_t i = 0; i < t->count; i++) {
    addresses[i] = t->addresses[i];
    if (!is_private(t, i)) continue;
    addresses[i] = ALIGNED_ALLOCA(t->sizes[i], (size_t)1 << (t->kinds[i] >> MAP_ALIGNMENT_SHIFT));
    swrun_copy(addresses[i], t->addresses[i], t->sizes[i], t->caller);
  }
  if (launched) t->body(addresses);
  else launch(t, t->body, addresses);
}

static void with_own_copies(void *target) { with_private_copies(target, true); }

static int thread_limit_among(void **args) {
  while (args && *args) {
    intptr_t id = (intptr_t)*args++;
    intptr_t value = id & ARG_FOLLOWS ? (intptr_t)*args++ : id >> ARG_VALUE_SHIFT;
    if ((id & ARG_ID_BITS) == ARG_THREAD_LIMIT) return value > INT32_MAX ? INT32_MAX : value;
  }
  return 0;
}

static bool each_cpe_copies(const struct target *t) {
  return t->region && t->region->flags & SWRUN_REGION_SPMD && has_private(t);
}

// How much of a variable goes with a region that outlives the call: a value that it is to copy, or one
// of Fortran's pointers and array descriptors, which may lie in the caller's frame.
static size_t carried_bytes(const struct target *t, size_t i) {
  if (!t->addresses[i]) return 0;
  int kind = t->kinds[i] & MAP_KIND_BITS;
  if (t->nowait && (kind == MAP_POINTER || kind == MAP_ALWAYS_POINTER)) return sizeof(void *);
  return kind == MAP_FIRSTPRIVATE || (t->nowait && kind == MAP_DESCRIPTOR) ? t->sizes[i] : 0;
}

static size_t alignment_of(const struct target *t, size_t i) {
  size_t alignment = (size_t)1 << (t->kinds[i] >> MAP_ALIGNMENT_SHIFT);
  return alignment < sizeof(void *) ? sizeof(void *) : alignment;
}

static void *reserve(char **end, size_t bytes, size_t alignment) {
  char *at = (char *)(((uintptr_t)*end + alignment - 1) & -alignment);
  *end = at + bytes;
  return at;
}

static void *append(char **end, const void *from, size_t bytes) {
  void *to = reserve(end, bytes, sizeof(void *));
  return bytes ? memcpy(to, from, bytes) : to;
}

// A region that may run later takes its lists with it. A charged copy is the one that the region uses.
static void pack_lists(char *end, const struct target *from, bool charged) {
  struct target *t = append(&end, from, sizeof *t);
  t->addresses = append(&end, t->addresses, t->count * sizeof *t->addresses);
  t->sizes = append(&end, t->sizes, t->count * sizeof *t->sizes);
  t->kinds = append(&end, t->kinds, t->count * sizeof *t->kinds);
  for (size_t i = 0; i < t->count; i++) {
    size_t bytes = carried_bytes(t, i);
    if (!bytes) continue;
    void *copy = reserve(&end, bytes, alignment_of(t, i));
    if (charged && is_private(t, i)) swrun_copy(copy, t->addresses[i], bytes, t->caller);
    else memcpy(copy, t->addresses[i], bytes);
    t->addresses[i] = copy;
  }
}

static void pack(void *to, void *from) { pack_lists(to, from, false); }

static size_t packed_size(const struct target *t) {
  size_t bytes = sizeof *t + 3 * t->count * sizeof(void *);
  for (size_t i = 0; i < t->count; i++)
    if (carried_bytes(t, i)) bytes += carried_bytes(t, i) + alignment_of(t, i);
  return bytes;
}

// The region may still be running on return. Its block lasts until the next has started, and so joined it.
static void start(const struct target *from) {
  static void *latest;
  struct target *t = malloc(packed_size(from));
  if (!t) abort();
  pack_lists((char *)t, from, !each_cpe_copies(from));
  if (each_cpe_copies(t)) launch(t, with_own_copies, t);
  else launch(t, t->body, t->addresses);
  void *earlier = latest;
  latest = t;
  free(earlier);
}

static void run(void *target) {
  struct target *t = target;
  if (t->nowait) start(t);
  else if (!has_private(t)) launch(t, t->body, t->addresses);
  else if (each_cpe_copies(t)) launch(t, with_own_copies, t);
  else with_private_copies(t, false);
}

// Regions start in program order, unless an event holds one back.
void GOMP_target_ext(int device, outlined body, size_t count, void **addresses, size_t *sizes, unsigned short *kinds,
                     unsigned flags, void **depend, void **args) {
  struct target t = {swrun_find_region(body), body, device, thread_limit_among(args), count, addresses, sizes, kinds,
                     CALLER, flags & NOWAIT, depend};
  if (!swrun_create_task || swrun_on_cpe) {
    run(&t);
    return;
  }
  swrun_create_task(&(struct task){.body = run,
                                   .data = &t,
                                   .copy = pack,
                                   .size = packed_size(&t),
                                   .alignment = sizeof(void *),
                                   .flags = (flags & NOWAIT ? TASK_IF : 0) |
                                            (t.region && !each_cpe_copies(&t) ? TASK_PLAIN_TARGET : 0),
                                   .depend = depend,
                                   .caller = CALLER});
}

void GOMP_target_update_ext(int device, size_t count, void **addresses, size_t *sizes, unsigned short *kinds,
                            unsigned flags, void **depend) {
  (void)device, (void)count, (void)addresses, (void)sizes, (void)kinds;
  if (depend) swrun_call("omp.task.empty", depend, flags & NOWAIT, CALLER);
}
ALIAS(GOMP_target_enter_exit_data, GOMP_target_update_ext)

void GOMP_target_end_data(void) {}
ALIAS(GOMP_target_data_ext, GOMP_target_end_data)

void *GOMP_target_map_indirect_ptr(void *function) { return function; }

bool GOMP_teams4(unsigned fewest, unsigned most, unsigned thread_limit, bool first) {
  (void)fewest;
  return first ? swrun_call("omp.teams", most, thread_limit) : swrun_call("omp.teams.next");
}

void GOMP_teams_reg(outlined body, void *data, unsigned teams, unsigned thread_limit) {
  swrun_call("omp.teams.host", body, data, teams, thread_limit);
}

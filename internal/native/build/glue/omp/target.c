// Target regions. Main memory is shared, so only firstprivate copies anything.
#include <string.h>

#include "offload.h"
#include "task.h"

// A region is a task only in a program that has others.
#pragma weak swrun_create_task

enum { NOWAIT = 1, MAP_FIRSTPRIVATE = 12, MAP_KIND_BITS = 0xff, MAP_ALIGNMENT_SHIFT = 8 };
enum { ARG_FOLLOWS = 0x80, ARG_ID_BITS = 0xff7f, ARG_THREAD_LIMIT = 0x200, ARG_VALUE_SHIFT = 16 };

struct target {
  const struct swrun_region *region;
  outlined body;
  int device, thread_limit;
  size_t count;
  void **addresses;
  const size_t *sizes;
  const unsigned short *kinds;
  const void *caller;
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
  swrun_call("omp.target", t->region, function, argument, t->device, t->thread_limit);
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

static void run(void *target) {
  struct target *t = target;
  if (!has_private(t)) launch(t, t->body, t->addresses);
  else if (t->region && t->region->flags & SWRUN_REGION_SPMD) launch(t, with_own_copies, t);
  else with_private_copies(t, false);
}

static size_t padded(size_t bytes) { return (bytes + sizeof(void *) - 1) & -sizeof(void *); }

static void *append(char **end, const void *from, size_t bytes) {
  void *to = bytes ? memcpy(*end, from, bytes) : *end;
  *end += padded(bytes);
  return to;
}

// A region that may run later takes its lists with it, and the values that it is to copy.
static void pack(void *to, void *from) {
  char *end = to;
  struct target *t = append(&end, from, sizeof *t);
  t->addresses = append(&end, t->addresses, t->count * sizeof *t->addresses);
  t->sizes = append(&end, t->sizes, t->count * sizeof *t->sizes);
  t->kinds = append(&end, t->kinds, t->count * sizeof *t->kinds);
  for (size_t i = 0; i < t->count; i++)
    if (is_private(t, i)) t->addresses[i] = append(&end, t->addresses[i], t->sizes[i]);
}

static size_t packed_size(const struct target *t) {
  size_t bytes = sizeof *t + 3 * t->count * sizeof(void *);
  for (size_t i = 0; i < t->count; i++)
    if (is_private(t, i)) bytes += padded(t->sizes[i]);
  return bytes;
}

// Regions run in program order, unless an event holds one back.
void GOMP_target_ext(int device, outlined body, size_t count, void **addresses, size_t *sizes, unsigned short *kinds,
                     unsigned flags, void **depend, void **args) {
  struct target t = {
      swrun_find_region(body), body, device, thread_limit_among(args), count, addresses, sizes, kinds, CALLER};
  if (!swrun_create_task || swrun_on_cpe) {
    run(&t);
    return;
  }
  swrun_create_task(&(struct task){.body = run,
                                   .data = &t,
                                   .copy = pack,
                                   .size = packed_size(&t),
                                   .alignment = sizeof(void *),
                                   .flags = flags & NOWAIT ? TASK_IF : 0,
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

// The job's settings, as athread_res_* gives them.
#include <errno.h>
#include <stdio.h>
#include <swrun/crts_resources.h>

#include "athread_glue.h"

enum { FILLED = 0x72657321, MB_SHIFT = 20, TEXT_MB = 64, TO_NEAREST = 2 };

#define FIELD(name, type) type name;
struct __attribute__((may_alias)) resources {
  int filled, first_group, groups;
  SWRUN_RESOURCES(FIELD)
};
_Static_assert(sizeof(struct resources) <= sizeof(athread_res_t), "the settings fit");

static int megabytes(int setting) { return swrun_setting(setting) >> MB_SHIFT; }

LIBRARY int athread_res_getcurrent(athread_res_t *job) {
  if (!job) return EINVAL;
  REQUEST("resources");
  long cache = swrun_setting(SWRUN_CACHE_BYTES) >> 10, shared = swrun_setting(SWRUN_SHARED_BYTES) >> 10;
  long mode = swrun_setting(SWRUN_SHARED_MODE), groups = swrun_setting(SWRUN_GROUPS);
  *(struct resources *)job = (struct resources){
      .filled = FILLED,
      .first_group = swrun_setting(SWRUN_FIRST_GROUP),
      .groups = groups,
      .jobid = 1,
      .penum = groups * swrun_setting(SWRUN_CPES),
      .segpri = megabytes(SWRUN_PRIVATE_BYTES),
      .segdata = megabytes(SWRUN_MEMORY_BYTES),
      .segtext = TEXT_MB,
      .segcross = megabytes(SWRUN_CROSS_BYTES),
      .dcache_mode = (cache > 0) + (cache > 32),
      .ldmshared_mode = shared ? mode - (mode > 2) : SCORE_LDM_SHARED_NONE,
      .ldmshared_size = shared ? __builtin_ctz(shared) - 1 : SCORE_LDM_SHARED_0KB,
      .rounding = TO_NEAREST,
  };
  return 0;
}

static const struct resources *opened(const athread_res_t *job) {
  const struct resources *r = (const struct resources *)job;
  return r && r->filled == FILLED ? r : NULL;
}

#define GETTER(name, type)                                                   \
  LIBRARY int athread_res_get##name(const athread_res_t *job, type *value) { \
    if (!opened(job) || !value) return EINVAL;                               \
    *value = opened(job)->name;                                              \
    return 0;                                                                \
  }
SWRUN_RESOURCES(GETTER)

LIBRARY int athread_res_getpemask(const athread_res_t *job, cpumask_t *mask) {
  const struct resources *r = opened(job);
  if (!r || !mask) return EINVAL;
  for (int group = 0; group < (int)(sizeof mask->bits / sizeof *mask->bits); group++) {
    int is_own = group >= r->first_group && group < r->first_group + r->groups;
    mask->bits[group] = is_own ? ~0UL >> (64 - r->penum / r->groups) : 0;
  }
  return 0;
}

LIBRARY void athread_res_show(void) {
  athread_res_t job;
  athread_res_getcurrent(&job);
#define SHOW(name, type) printf("Athread resource: " #name " = %d\n", (int)opened(&job)->name);
  SWRUN_RESOURCES(SHOW)
}

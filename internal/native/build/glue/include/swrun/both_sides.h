/* What the MPE and the CPEs of both chips have in common. */
#ifndef SWRUN_BOTH_SIDES_H
#define SWRUN_BOTH_SIDES_H

#include <stddef.h>
#include <swrun_calls.h>
#include <swrun_storage.h>

#ifdef __cplusplus
#define SWRUN_BEGIN_C extern "C" {
#define SWRUN_END_C }
#else
#define SWRUN_BEGIN_C
#define SWRUN_END_C
#endif

#ifndef SLAVE_FUN
#define SLAVE_FUN(x) slave_##x
#endif

SWRUN_BEGIN_C

int athread_get_id(int core), athread_get_core(int id);
int athread_get_max_threads(void), athread_get_num_threads(void);

SWRUN_END_C

#endif

/* A CPE's LDM heap. It lasts from spawn to spawn. */
#ifndef SWRUN_LDM_H
#define SWRUN_LDM_H

#include <swrun/both_sides.h>

SWRUN_BEGIN_C

void *ldm_malloc(size_t bytes);
void *ldm_malloc_max(size_t *bytes);
void ldm_free(void *block, size_t bytes);
void ldm_free_all(void);
int get_allocatable_size(void);
void *get_allocatable_addr(void);

SWRUN_END_C

#endif

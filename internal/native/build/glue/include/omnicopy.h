/* The copy routine of O2ATH and SWGOMP. Fortran has it in omnicopy_mod. */
#ifndef OMNICOPY_H
#define OMNICOPY_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Copies by DMA when exactly one side is in LDM, and plainly otherwise. */
void omnicopy(void *dst, const void *src, size_t bytes);

#ifdef __cplusplus
}
#endif

#endif

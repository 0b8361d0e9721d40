/* The routines of O2ATH and SWGOMP. Fortran has omnicopy in omnicopy_mod. */
#ifndef OMNICOPY_H
#define OMNICOPY_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Copies by DMA when exactly one side is in LDM, and plainly otherwise. */
void omnicopy(void *dst, const void *src, size_t bytes);

int cal_locked_printf(const char *format, ...) __attribute__((format(printf, 1, 2)));
void swgomp_set_slave_wait_signal(int signal);

#ifdef __cplusplus
}
#endif

#endif

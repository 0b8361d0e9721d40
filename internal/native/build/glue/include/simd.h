/* The vector types and operations of the SW26010 and the SW26010pro. */
#ifndef SWRUN_SIMD_H
#define SWRUN_SIMD_H

#include <stdio.h>

/* Which of the three vector units this file is compiled for. */
#define SWRUN_FIRST_CHIP (__SWRUN_GENERATION__ == 1)
#if !SWRUN_FIRST_CHIP && defined __sw_slave__
#define SWRUN_WIDE_CPE 1
#else
#define SWRUN_WIDE_CPE 0
#endif
#define SWRUN_SECOND_MPE (!SWRUN_FIRST_CHIP && !SWRUN_WIDE_CPE)

/* What even a misaligned vector's address must be a multiple of. */
#define SWRUN_LEAST_ALIGNMENT(Lane) (SWRUN_FIRST_CHIP ? 1 : SWRUN_IS_DOUBLE(Lane) ? 8 : 4)

#define SWRUN_CHECK_LOADE(v) \
  typedef int swrun_checked __attribute__((__unused__, swrun_loade(SWRUN_WIDE_CPE && sizeof((v)[0]) != 2)));

#ifdef __cplusplus
extern "C++" {
#include "swrun_simd/language_cxx.h"
#else
#include "swrun_simd/language_c.h"
#endif

#include "swrun_simd/forms.h"
#include "swrun_simd/families.h"

#if SWRUN_WIDE_CPE
#include "swrun_simd/bits512.h"
#include "swrun_simd/tables.h"
#else
#include "swrun_simd/bits256.h"
#endif
#if SWRUN_SECOND_MPE
#include "swrun_simd/second_mpe.h"
#endif

#ifdef __cplusplus
}
#endif

#if defined __sw_slave__ && SWRUN_FIRST_CHIP
#include "swrun_simd/registers.h"
#endif

#endif

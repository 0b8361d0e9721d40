/* The vector types and operations of the SW26010 and the SW26010pro. */
#ifndef SWRUN_SIMD_H
#define SWRUN_SIMD_H

#include <stdio.h>

#ifdef __cplusplus
extern "C++" {
#include "swrun_simd/language_cxx.h"
#else
#include "swrun_simd/language_c.h"
#endif

#include "swrun_simd/forms.h"
#include "swrun_simd/families.h"

#if defined __sw_slave__ && __SWRUN_GENERATION__ != 1
#include "swrun_simd/bits512.h"
#else
#include "swrun_simd/bits256.h"
#endif

#ifdef __cplusplus
}
#endif

#if defined __sw_slave__ && __SWRUN_GENERATION__ == 1
#include "swrun_simd/registers.h"
#endif

#endif

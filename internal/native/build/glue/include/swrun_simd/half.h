/* The halves of the SW26010pro's CPEs. Under -mslave-bf16 the plugin gives _Float16 the other format. */
#ifndef SWRUN_HALF_H
#define SWRUN_HALF_H

#if defined __cplusplus && defined __aarch64__ && __GNUC__ < 13
typedef __fp16 float16; /* there g++ knows it only by ARM's name */
#else
__extension__ typedef _Float16 float16;
#endif

#ifdef __SWRUN_BFLOAT16__
#define SWRUN_HALF_FRACTION_BITS 7
#else
#define SWRUN_HALF_FRACTION_BITS 10
#endif

static __inline__ __attribute__((__always_inline__, __artificial__)) float16 sqrth(float16 x) {
  return (float16)__builtin_sqrtf(x);
}

#endif

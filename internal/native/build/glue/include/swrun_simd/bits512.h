/* The 512-bit vectors of the SW26010pro's CPEs. */

#include "half.h"

SWRUN_TYPE(doublev8, double, 8)
SWRUN_TYPE(floatv8, float, 8)
SWRUN_TYPE(float16v32, float16, 32)
SWRUN_TYPE(intv16, int, 16)
SWRUN_TYPE(uintv16, unsigned, 16)
SWRUN_TYPE(int512, long, 8)
SWRUN_TYPE(uint512, unsigned long, 8)

#define simd_set_doublev8(e0, e1, e2, e3, e4, e5, e6, e7) ((doublev8){e0, e1, e2, e3, e4, e5, e6, e7})
#define simd_set_floatv8(e0, e1, e2, e3, e4, e5, e6, e7) ((floatv8){e0, e1, e2, e3, e4, e5, e6, e7})
#define simd_set_int512(e0, e1, e2, e3, e4, e5, e6, e7) ((int512){e0, e1, e2, e3, e4, e5, e6, e7})
#define simd_set_uint512(e0, e1, e2, e3, e4, e5, e6, e7) ((uint512){e0, e1, e2, e3, e4, e5, e6, e7})
#define simd_set_intv16(...) ((intv16){__VA_ARGS__})
#define simd_set_uintv16(...) ((uintv16){__VA_ARGS__})
#define simd_set_float16v32(...) ((float16v32){__VA_ARGS__})

SWRUN_PRINT(doublev8, double, "%e")
SWRUN_PRINT(floatv8, double, "%e")
SWRUN_PRINT(float16v32, double, "%e")
SWRUN_PRINT(intv16, int, "%d")
SWRUN_PRINT(uintv16, unsigned, "%u")
SWRUN_PRINT(int512, long, "%ld")
SWRUN_PRINT(uint512, unsigned long, "%lu")

/* The reciprocals are exact here. */
#define SWRUN_SINGLE_OR_DOUBLE(T, Lane, s, fma, sqrt)                        \
  SWRUN_ARITHMETIC(T, s, fma, sqrt)                                          \
  SWRUN_REAL(T, Lane, s, "sum", "extreme")                                   \
  SWRUN_SELECTS(T, simd_vfsel, s, "select")                                  \
  SWRUN_LANEWISE1(T, simd_vfrec##s, "reciprocal", 1 / a[i])                  \
  SWRUN_LANEWISE1(T, simd_vfrecp##s, "reciprocal", 1 / a[i])                 \
  SWRUN_LANEWISE1(T, simd_vrsqrt##s, "rsqrt", 1 / sqrt(a[i]))                \
  SWRUN_INSERT(T, Lane, simd_vinsf##s)                                       \
  SWRUN_EXTRACT(T, Lane, simd_vextf##s)                                      \
  SWRUN_0_TO_7(SWRUN_INSERT_AT, T, Lane, simd_vinsf##s, simd_vinsf##s)       \
  SWRUN_0_TO_7(SWRUN_EXTRACT_AT, T, Lane, simd_vextf##s)                     \
  SWRUN_CONCATENATION(T, simd_vcon##s)                                       \
  SWRUN_INLINE T simd_vcpyf##s(Lane x) { return (T)x; }

SWRUN_SINGLE_OR_DOUBLE(doublev8, double, d, __builtin_fma, __builtin_sqrt)
SWRUN_SINGLE_OR_DOUBLE(floatv8, float, s, __builtin_fmaf, __builtin_sqrtf)
SWRUN_SIGNS(doublev8, unsigned long, 52, simd_, d)
SWRUN_SIGNS(floatv8, unsigned, 23, simd_, s)

SWRUN_ARITHMETIC(float16v32, h, __builtin_fma, __builtin_sqrt)
SWRUN_REAL(float16v32, float16, h, "sum", "extreme")
SWRUN_SELECTS(float16v32, simd_vsel, h, "select")
SWRUN_SIGNS(float16v32, unsigned short, SWRUN_HALF_FRACTION_BITS, simd_, h)
SWRUN_INSERT(float16v32, float16, simd_vinsh)
SWRUN_EXTRACT(float16v32, float16, simd_vexth)
SWRUN_INLINE float16v32 simd_vcpyh(float16 x) { return (float16v32)x; }

/* n picks one of the four halves in each 64 bits. */
SWRUN_INSTRUCTION("convert") swrun_raw_float16v32 swrun_raw_vfcvtsh(swrun_raw_floatv8 a, int n)
SWRUN_EACH(float16v32, i % 4 == (n & 3) ? a[i / 4] : 0)
SWRUN_INSTRUCTION("convert") swrun_raw_floatv8 swrun_raw_vfcvths(swrun_raw_float16v32 a, int n)
SWRUN_EACH(floatv8, a[4 * i + (n & 3)])
SWRUN_INLINE float16v32 simd_vfcvtsh(floatv8 a, int n) { return swrun_raw_vfcvtsh(SWRUN_RAW(a), n); }
SWRUN_INLINE floatv8 simd_vfcvths(float16v32 a, int n) { return swrun_raw_vfcvths(SWRUN_RAW(a), n); }

SWRUN_INTEGER_SUMS(intv16, uintv16, w)
SWRUN_INTEGER_SUMS(int512, uint512, l)
SWRUN_INTEGER_COMPARES(intv16, uintv16)
SWRUN_LOGIC(intv16, w)
SWRUN_LOGIC(int512, l)
SWRUN_OPERATOR1(intv16, vnotw, ~a)
SWRUN_OPERATOR1(int512, vnotl, ~a)
SWRUN_LANE_SHIFTS(SWRUN_LANEWISE2, intv16, w, b[i])
SWRUN_LANE_SHIFTS(SWRUN_LANEWISE_BY, intv16, wi, n)
SWRUN_WHOLE_SHIFTS(int512, simd_sllx, simd_srlx)
SWRUN_REDUCTION(intv16, int, simd_reduc_plusw, "intsum", SWRUN_WRAPPED_SUM)
SWRUN_INSERT(intv16, int, simd_vinsw)
SWRUN_INSERT(int512, long, simd_vinsl)
SWRUN_EXTRACT(intv16, int, simd_vextw)
SWRUN_0_TO_15(SWRUN_INSERT_AT, intv16, int, simd_vinsw, simd_vinsw)
SWRUN_0_TO_7(SWRUN_INSERT_AT, int512, long, simd_vinsl, simd_vinsl)
SWRUN_0_TO_15(SWRUN_EXTRACT_AT, intv16, int, simd_vextw)
SWRUN_INLINE intv16 simd_vcpyw(int x) { return (intv16)x; }
SWRUN_INLINE int512 simd_vcpyl(long x) { return (int512)x; }

SWRUN_IMMEDIATE(intv16, simd_vaddw)
SWRUN_IMMEDIATE(intv16, simd_vsubw)
SWRUN_IMMEDIATE(int512, simd_vaddl)
SWRUN_IMMEDIATE(int512, simd_vsubl)
SWRUN_IMMEDIATE_COMPARES(intv16)

/* These serve signed and unsigned words, and b may be a constant. */
#define simd_vmulw(a, b) ((a) * (b))
#define simd_vdivw(a, b) ((a) / (b))

SWRUN_TRUTH_TABLE(intv16)
#define SWRUN_VLOG2X(name, T, a, b, table) \
  SWRUN_IF_SYMMETRIC(name, SWRUN_ALL_OR_NONE(table, 6), (T)swrun_truth_table(a, b, (intv16)0, table))
#define simd_vlog2xi(a, b, table) SWRUN_VLOG2X(simd_vlog2xi, intv16, a, b, table)
#define simd_vlog2xx(a, b, table) SWRUN_VLOG2X(simd_vlog2xx, int512, a, (int512)(b), table)
#define simd_vlog2xi_i(a, n, table) SWRUN_VLOG2X(simd_vlog2xi_i, intv16, a, (intv16)(n), table)
#define simd_vlog2xx_i(a, n, table) SWRUN_VLOG2X(simd_vlog2xx_i, int512, a, (intv16)(n), table)

/* The selector holds a 5-bit index for each 32-bit word. A register holds floats as doubles. */
SWRUN_INSTRUCTION("shuffle")
swrun_raw_intv16 swrun_raw_vshfw(swrun_raw_intv16 a, swrun_raw_intv16 b, swrun_raw_intv16 selector) {
  __extension__ unsigned __int128 n;
  __builtin_memcpy(&n, &selector, sizeof n);
  SWRUN_EACH(intv16, (n >> 5 * i & 16 ? b : a)[(int)(n >> 5 * i & 15)])
}
SWRUN_INLINE intv16 simd_vshfw(intv16 a, intv16 b, intv16 selector) {
  return swrun_raw_vshfw(SWRUN_RAW(a), SWRUN_RAW(b), SWRUN_RAW(selector));
}
SWRUN_INLINE doublev8 simd_vshfd(doublev8 a, doublev8 b, intv16 selector) {
  return (doublev8)simd_vshfw((intv16)a, (intv16)b, selector);
}
SWRUN_INLINE floatv8 simd_vshfs(floatv8 a, floatv8 b, intv16 selector) {
  return (floatv8)simd_vshfd((doublev8)a, (doublev8)b, selector);
}

/* This selector holds a 6-bit index for each half. */
SWRUN_INSTRUCTION("shuffle")
swrun_raw_float16v32 swrun_raw_vshfh(swrun_raw_float16v32 a, swrun_raw_float16v32 b, swrun_raw_intv16 selector) {
  unsigned char bytes[sizeof selector], n[32];
  int k;
  __builtin_memcpy(bytes, &selector, sizeof bytes);
  for (k = 0; k < 32; k++) n[k] = (bytes[6 * k / 8] | bytes[6 * k / 8 + 1] << 8) >> 6 * k % 8;
  SWRUN_EACH(float16v32, (n[i] & 32 ? b : a)[n[i] & 31])
}
SWRUN_INLINE float16v32 simd_vshfh(float16v32 a, float16v32 b, intv16 selector) {
  return swrun_raw_vshfh(SWRUN_RAW(a), SWRUN_RAW(b), SWRUN_RAW(selector));
}

SWRUN_CONCATENATION(intv16, simd_vconw)
#define simd_store_u(v, p) simd_storeu(v, p)

/* Nothing is known to set the registers that hold their truth tables. */
SWRUN_REFUSE(vlog3ri)
SWRUN_REFUSE(vlog3rx)

/* What the SW26010pro's MPE adds to bits256.h. */

/* Each step of a reduction is taken to be a shuffle and one operation. */
#define SWRUN_TWO_STEPS(operation) "shuffle " operation " shuffle " operation
#define SWRUN_THREE_STEPS(operation) SWRUN_TWO_STEPS(operation) " shuffle " operation

#define SWRUN_LANES_MOVED(n, T, s)                                                      \
  SWRUN_LANEWISE1(T, simd_vsll##s##n, "shuffle", i >= n ? a[(i - n) & 3] : 0)           \
  SWRUN_LANEWISE1(T, simd_vsrl##s##n, "shuffle", i + n < 4 ? a[(i + n) & 3] : 0)

#define SWRUN_SINGLE_OR_DOUBLE(T, Lane, s)                                              \
  SWRUN_REAL(T, Lane, s, SWRUN_TWO_STEPS("add"), SWRUN_TWO_STEPS("minmax"))             \
  SWRUN_SELECTS(T, simd_vfsel, s, "select")                                             \
  SWRUN_LANES_MOVED(1, T, s) SWRUN_LANES_MOVED(2, T, s) SWRUN_LANES_MOVED(3, T, s)      \
  SWRUN_INSERT(T, Lane, swrun_vinsf##s)                                                 \
  SWRUN_0_TO_3(SWRUN_INSERT_AT, T, Lane, simd_vinsf##s, swrun_vinsf##s)                 \
  SWRUN_0_TO_3(SWRUN_EXTRACT_AT, T, Lane, simd_vextf##s)                                \
  SWRUN_CONCATENATION(T, simd_vcon##s)                                                  \
  SWRUN_INLINE T simd_vcpyf##s(Lane x) { return (T)x; }

SWRUN_SINGLE_OR_DOUBLE(doublev4, double, d)
SWRUN_SINGLE_OR_DOUBLE(floatv4, float, s)
SWRUN_SIGNS(doublev4, unsigned long, 52, simd_, d)
SWRUN_SIGNS(floatv4, unsigned, 23, simd_, s)

#define SWRUN_EXTREMES(T, Lane, sign)                                                                \
  SWRUN_LANEWISE2(T, simd_##sign##maxw, "int", SWRUN_LARGER(a[i], b[i]))                             \
  SWRUN_LANEWISE2(T, simd_##sign##minw, "int", SWRUN_SMALLER(a[i], b[i]))                            \
  SWRUN_REDUCTION(T, Lane, simd_reduc_##sign##maxw, SWRUN_THREE_STEPS("int"), SWRUN_LARGER)          \
  SWRUN_REDUCTION(T, Lane, simd_reduc_##sign##minw, SWRUN_THREE_STEPS("int"), SWRUN_SMALLER)
SWRUN_EXTREMES(intv8, int, s)
SWRUN_EXTREMES(uintv8, unsigned, u)
SWRUN_REDUCTION(intv8, int, simd_reduc_plusw, SWRUN_THREE_STEPS("int"), SWRUN_WRAPPED_SUM)
SWRUN_CONCATENATION(intv8, simd_vconw)

SWRUN_INSTRUCTION("int") int swrun_raw_vcmpgew(swrun_raw_intv8 a, swrun_raw_intv8 b) {
  int i;
  for (i = 0; i < SWRUN_LANES(a); i++)
    if (a[i] >= b[i]) return 1;
  return 0;
}
SWRUN_INLINE int simd_vcmpgew(intv8 a, intv8 b) { return swrun_raw_vcmpgew(SWRUN_RAW(a), SWRUN_RAW(b)); }

/* The forms whose last operand is a constant. */
SWRUN_IMMEDIATE_COMPARES(intv8)
SWRUN_LANE_SHIFTS(SWRUN_LANEWISE_BY, intv8, wi, n)
SWRUN_INLINE int simd_vcmpgewi(intv8 a, int n) { return simd_vcmpgew(a, (intv8)n); }
SWRUN_INLINE int256 simd_vaddli(int256 a, int n) { return simd_vaddl(a, simd_set_int256(n, n, n, n)); }
SWRUN_INLINE int256 simd_vsubli(int256 a, int n) { return simd_vsubl(a, simd_set_int256(n, n, n, n)); }
SWRUN_INLINE int256 simd_sllowi(int256 a, int n) { return simd_sllow(a, n); }
SWRUN_INLINE int256 simd_srlowi(int256 a, int n) { return simd_srlow(a, n); }

/* `ones` has the lowest bit of each element of a word. */
#define SWRUN_IMMEDIATE_SUMS(s, ones)                                                                             \
  SWRUN_INLINE intv8 simd_vucadd##s##i(intv8 a, int n) { return simd_vucadd##s(a, (intv8)((n & 255u) * ones)); }  \
  SWRUN_INLINE intv8 simd_vucsub##s##i(intv8 a, int n) { return simd_vucsub##s(a, (intv8)((n & 255u) * ones)); }
SWRUN_IMMEDIATE_SUMS(w, 1)
SWRUN_IMMEDIATE_SUMS(h, 0x10001)
SWRUN_IMMEDIATE_SUMS(b, 0x1010101)

#define SWRUN_IMMEDIATE_SELECT(name) \
  SWRUN_INLINE intv8 name##i(intv8 a, intv8 b, int n) { return name(a, b, (intv8)n); }
SWRUN_IMMEDIATE_SELECT(simd_vseleqw)
SWRUN_IMMEDIATE_SELECT(simd_vselltw)
SWRUN_IMMEDIATE_SELECT(simd_vsellew)
SWRUN_IMMEDIATE_SELECT(simd_vsellbcw)

SWRUN_TRUTH_TABLE(intv8)
#define simd_vlog(table, a, b, c)                                                                 \
  SWRUN_IF_SYMMETRIC(simd_vlog, SWRUN_ALL_OR_NONE(table, 0x16) && SWRUN_ALL_OR_NONE(table, 0x68), \
                     swrun_truth_table(a, b, c, table))

#define simd_store_u(v, p) simd_store(v, SWRUN_ROUNDED_DOWN(v, p))
SWRUN_REFUSE(storeul)
SWRUN_REFUSE(storeuh)

/* These give 2.0, so a program that uses them is for the SW26010. */
#define SWRUN_RENAMED(name)                                                                                   \
  extern doublev4 name(doublev4, doublev4) __attribute__((                                                    \
      __unavailable__("this name is the SW26010's; on the SW26010pro it ends in d or s, and true is 1.0")));
SWRUN_RENAMED(simd_vfcmpeq)
SWRUN_RENAMED(simd_vfcmple)
SWRUN_RENAMED(simd_vfcmplt)
SWRUN_RENAMED(simd_vfcmpun)

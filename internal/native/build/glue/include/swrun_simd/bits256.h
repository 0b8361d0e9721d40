/* The 256-bit vectors of the SW26010, and of the SW26010pro's MPE. */

SWRUN_TYPE(doublev4, double, 4)
SWRUN_TYPE(floatv4, float, 4)
SWRUN_TYPE(intv8, int, 8)
SWRUN_TYPE(uintv8, unsigned, 8)
SWRUN_TYPE(int256, long, 4)
SWRUN_TYPE(uint256, unsigned long, 4)

#define simd_set_doublev4(e0, e1, e2, e3) ((doublev4){e0, e1, e2, e3})
#define simd_set_floatv4(e0, e1, e2, e3) ((floatv4){e0, e1, e2, e3})
#define simd_set_int256(e0, e1, e2, e3) ((int256){e0, e1, e2, e3})
#define simd_set_uint256(e0, e1, e2, e3) ((uint256){e0, e1, e2, e3})
#define simd_set_intv8(e0, e1, e2, e3, e4, e5, e6, e7) ((intv8){e0, e1, e2, e3, e4, e5, e6, e7})
#define simd_set_uintv8(e0, e1, e2, e3, e4, e5, e6, e7) ((uintv8){e0, e1, e2, e3, e4, e5, e6, e7})

SWRUN_PRINT(doublev4, double, "%e")
SWRUN_PRINT(floatv4, double, "%e")
SWRUN_PRINT(intv8, int, "%d")
SWRUN_PRINT(uintv8, unsigned, "%u")
#if SWRUN_FIRST_CHIP
SWRUN_PRINT(int256, long, "0x%lx")
SWRUN_PRINT(uint256, long, "0x%lx")
#else
SWRUN_PRINT(int256, long, "%ld")
SWRUN_PRINT(uint256, unsigned long, "%lu")
#endif

SWRUN_ARITHMETIC(doublev4, d, __builtin_fma, __builtin_sqrt)
SWRUN_ARITHMETIC(floatv4, s, __builtin_fmaf, __builtin_sqrtf)

/* A register holds floats as doubles, so these names serve both types. */
SWRUN_COMPARES(doublev4, swrun_, )
SWRUN_SELECTS(doublev4, swrun_vsel, , "select")
SWRUN_SIGNS(doublev4, unsigned long, 52, swrun_, )
SWRUN_INSERT(doublev4, double, swrun_vinsf)
SWRUN_INSTRUCTION("shuffle")
swrun_raw_doublev4 swrun_raw_vshff(swrun_raw_doublev4 a, swrun_raw_doublev4 b, int n)
    SWRUN_EACH(doublev4, (i < 2 ? b : a)[n >> 2 * i & 3])
SWRUN_INLINE doublev4 swrun_vshff(doublev4 a, doublev4 b, int n) {
  return swrun_raw_vshff(SWRUN_RAW(a), SWRUN_RAW(b), n);
}
SWRUN_INLINE doublev4 swrun_vcpyf(doublev4 a) { return (doublev4)SWRUN_RAW(a)[0]; }

#define SWRUN_EITHER2(name, a, b) ((SWRUN_LIKE((a) + (b)))name((doublev4)(a), (doublev4)(b)))
#define SWRUN_EITHER3(name, a, b, c) ((SWRUN_LIKE((a) + (b) + (c)))name((doublev4)(a), (doublev4)(b), (doublev4)(c)))
#if SWRUN_FIRST_CHIP
SWRUN_COMPARISONS(doublev4, doublev4, swrun_vfcmpeq, swrun_vfcmple, swrun_vfcmplt)
SWRUN_COMPARISONS(floatv4, doublev4, swrun_vfcmpeq, swrun_vfcmple, swrun_vfcmplt)
#define simd_vfcmpeq(a, b) SWRUN_EITHER2(swrun_vfcmpeq, a, b)
#define simd_vfcmple(a, b) SWRUN_EITHER2(swrun_vfcmple, a, b)
#define simd_vfcmplt(a, b) SWRUN_EITHER2(swrun_vfcmplt, a, b)
#define simd_vfcmpun(a, b) SWRUN_EITHER2(swrun_vfcmpun, a, b)
SWRUN_REFUSE(vlog)
#endif
#define simd_vcpys(a, b) SWRUN_EITHER2(swrun_vcpys, a, b)
#define simd_vcpysn(a, b) SWRUN_EITHER2(swrun_vcpysn, a, b)
#define simd_vcpyse(a, b) SWRUN_EITHER2(swrun_vcpyse, a, b)
#define simd_vseleq(a, b, c) SWRUN_EITHER3(swrun_vseleq, a, b, c)
#define simd_vsellt(a, b, c) SWRUN_EITHER3(swrun_vsellt, a, b, c)
#define simd_vselle(a, b, c) SWRUN_EITHER3(swrun_vselle, a, b, c)
#define simd_vshff(a, b, n) ((SWRUN_LIKE(a))swrun_vshff((doublev4)(a), (doublev4)(b), n))
#define simd_vcpyf(a) ((SWRUN_LIKE(a))swrun_vcpyf((doublev4)(a)))
#define SWRUN_VINSF(x, a, n) ((SWRUN_LIKE(a))swrun_vinsf(x, (doublev4)(a), n))
#define simd_vinsf0(x, a) SWRUN_VINSF(x, a, 0)
#define simd_vinsf1(x, a) SWRUN_VINSF(x, a, 1)
#define simd_vinsf2(x, a) SWRUN_VINSF(x, a, 2)
#define simd_vinsf3(x, a) SWRUN_VINSF(x, a, 3)
#define simd_vextf0(a) (+SWRUN_RAW(a)[0])
#define simd_vextf1(a) (+SWRUN_RAW(a)[1])
#define simd_vextf2(a) (+SWRUN_RAW(a)[2])
#define simd_vextf3(a) (+SWRUN_RAW(a)[3])

SWRUN_INTEGER_SUMS(intv8, uintv8, w)
SWRUN_INTEGER_SUMS(int256, uint256, l)
SWRUN_INTEGER_COMPARES(intv8, uintv8)
SWRUN_SELECTS(intv8, simd_vsel, w, "int")
SWRUN_LANEWISE3(intv8, simd_vsellbcw, "int", a[i] & 1 ? c[i] : b[i])
SWRUN_LOGIC(intv8, w)
SWRUN_LANEWISE2(intv8, simd_veqvw, "int", ~(a[i] ^ b[i]))
SWRUN_LANE_SHIFTS(SWRUN_LANEWISE_BY, intv8, w, n)
SWRUN_WHOLE_SHIFTS(int256, simd_sllow, simd_srlow)
SWRUN_INLINE uint256 swrun_shift_left_unsigned(uint256 a, int n) { return (uint256)simd_sllow((int256)a, n); }
SWRUN_INLINE uint256 swrun_shift_right_unsigned(uint256 a, int n) { return (uint256)simd_srlow((int256)a, n); }
SWRUN_INSERT(intv8, int, swrun_vinsw)
SWRUN_0_TO_7(SWRUN_INSERT_AT, intv8, int, simd_vinsw, swrun_vinsw)
SWRUN_0_TO_7(SWRUN_EXTRACT_AT, intv8, int, simd_vextw)
SWRUN_INLINE intv8 simd_vcpyw(int x) { return (intv8)x; }

/* The selector is the bits of a double. */
SWRUN_INSTRUCTION("shuffle") swrun_raw_intv8 swrun_raw_vshfw(swrun_raw_intv8 a, swrun_raw_intv8 b, double selector) {
  unsigned long n;
  __builtin_memcpy(&n, &selector, sizeof n);
  SWRUN_EACH(intv8, (n >> 4 * i & 8 ? b : a)[n >> 4 * i & 7])
}
SWRUN_INLINE intv8 simd_vshfw(intv8 a, intv8 b, double selector) {
  return swrun_raw_vshfw(SWRUN_RAW(a), SWRUN_RAW(b), selector);
}

SWRUN_INSTRUCTION("int") int swrun_raw_ctpopow(swrun_raw_int256 a) {
  return __builtin_popcountl(a[0]) + __builtin_popcountl(a[1]) + __builtin_popcountl(a[2]) + __builtin_popcountl(a[3]);
}
SWRUN_INSTRUCTION("int") int swrun_raw_ctlzow(swrun_raw_int256 a) {
  int i = 4;
  while (i--)
    if (a[i]) return 64 * (3 - i) + __builtin_clzl(a[i]);
  return 256;
}
SWRUN_INLINE int simd_ctpopow(int256 a) { return swrun_raw_ctpopow(SWRUN_RAW(a)); }
SWRUN_INLINE int simd_ctlzow(int256 a) { return swrun_raw_ctlzow(SWRUN_RAW(a)); }

/* Signed sums that stop at the ends of a word, half word or byte. */
#define SWRUN_SATURATING(name, Lane, overflows)                                                       \
  SWRUN_INSTRUCTION("int") swrun_raw_intv8 swrun_raw_##name(swrun_raw_intv8 a, swrun_raw_intv8 b) {   \
    typedef Lane lanes __attribute__((__vector_size__(sizeof a)));                                    \
    lanes x = (lanes)a, y = (lanes)b;                                                                 \
    Lane sum;                                                                                         \
    int i;                                                                                            \
    for (i = 0; i < SWRUN_LANES(x); i++)                                                              \
      x[i] = overflows(x[i], y[i], &sum) ? (Lane)(SWRUN_SIGN(Lane) - (x[i] >= 0)) : sum;              \
    return (swrun_raw_intv8)x;                                                                        \
  }                                                                                                   \
  SWRUN_INLINE intv8 name(intv8 a, intv8 b) { return swrun_raw_##name(SWRUN_RAW(a), SWRUN_RAW(b)); }
SWRUN_SATURATING(simd_vucaddw, int, __builtin_add_overflow)
SWRUN_SATURATING(simd_vucaddh, short, __builtin_add_overflow)
SWRUN_SATURATING(simd_vucaddb, signed char, __builtin_add_overflow)
SWRUN_SATURATING(simd_vucsubw, int, __builtin_sub_overflow)
SWRUN_SATURATING(simd_vucsubh, short, __builtin_sub_overflow)
SWRUN_SATURATING(simd_vucsubb, signed char, __builtin_sub_overflow)

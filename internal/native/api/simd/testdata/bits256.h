typedef doublev4 doubles;
typedef floatv4 floats;
typedef intv8 ints;
typedef uintv8 naturals;

#if SECOND_CHIP
#define SUFFIXED_COMPARES COMPARES
#else
#define SUFFIXED_COMPARES(T, Lane, s) COMPARES(T, Lane, )
#endif

#define EITHER_REAL(T, Lane, s, fma, ulp)                             \
  REALS(T, Lane)                                                      \
  ARITHMETIC(T, Lane, s, fma, ulp)                                    \
  SUFFIXED_COMPARES(T, Lane, s)                                       \
  SIGNS(T, Lane, )                                                    \
  SELECTS(T, Lane, simd_vsel, )                                       \
  LANES_0_TO_3(T, Lane, simd_vinsf, simd_vextf)                       \
  EXPECT(T, Lane, simd_set_##T(a[0], a[1], a[2], a[3]), a[i])         \
  EXPECT(T, Lane, simd_vcpyf(va), a[0])                               \
  EXPECT(T, Lane, simd_vshff(va, vb, 0x44), i < 2 ? b[i] : a[i - 2]) \
  EXPECT(T, Lane, simd_vshff(va, vb, 0x1b), i < 2 ? b[3 - i] : a[3 - i])

static void check_doubles(void) {
  EITHER_REAL(doublev4, double, d, fma, 0x1p-30)
  EXPECT(doublev4, double, simd_vcpyf(a[1]), a[1])
}

static void check_floats(void) { EITHER_REAL(floatv4, float, s, fmaf, 0x1p-15) }

static long saturated(long x, int bits) { return fmin(fmax(x, -ldexp(1, bits - 1)), ldexp(1, bits - 1) - 1); }
#define SATURATING(Lane, s)                                                                  \
  {                                                                                          \
    Lane x[32 / sizeof(Lane)], y[COUNT(x)];                                                  \
    memcpy(x, a, 32), memcpy(y, b, 32);                                                      \
    EXPECT(intv8, Lane, simd_vucadd##s(va, vb), saturated((long)x[i] + y[i], 8 * sizeof(Lane))) \
    EXPECT(intv8, Lane, simd_vucsub##s(va, vb), saturated((long)x[i] - y[i], 8 * sizeof(Lane))) \
  }

static void check_words(void) {
  WORDS(intv8)
  INTEGERS(intv8, int, w)
  LOGIC(intv8, int, w)
  WORD_COMPARES(intv8, w, vb, b[i])
  WORD_OPERATORS(intv8, uintv8)
  WORD_SHIFTS(intv8, w, 37, 37)
  SELECTS(intv8, int, simd_vsel, w)
  LANES_0_TO_7(intv8, int, simd_vinsw, simd_vextw)
  SATURATING(int, w) SATURATING(short, h) SATURATING(signed char, b)
  EXPECT(intv8, int, simd_vsellbcw(va, vb, vc), a[i] % 2 == 0 ? b[i] : c[i])
  EXPECT(intv8, int, simd_veqvw(va, vb), a[i] ^ ~b[i])
  EXPECT(intv8, int, simd_vcpyw(a[1]), a[1])
  EXPECT(intv8, int, simd_set_intv8(0, 1, 2, 3, 4, 5, 6, 7), i)
  EXPECT(uintv8, unsigned, simd_set_uintv8(0, 1, 2, 3, 4, 5, 6, 7), i)
  EXPECT(intv8, int, simd_vshff(va, vb, 0x44), i < 4 ? b[i] : a[i - 4])
  union { long bits; double value; } interleave = {0xb3a29180};
  EXPECT(intv8, int, simd_vshfw(va, vb, interleave.value), (i % 2 ? b : a)[i / 2])
}

static void check_wide_integers(void) {
  WIDE_INTEGERS(int256, simd_sllow, simd_srlow)
  for (int n = 0; n < 256; n += 97) {
    uint256 moved[2] = {va, va}, *next = moved;
    *next++ <<= n;
    *next++ >>= n + 1 - 1;
    EXPECT(int256, long, va << n, shifted(a, COUNT(a), i, n))
    EXPECT(uint256, long, (uint256)va >> n, shifted(a, COUNT(a), i, -n))
    EXPECT(uint256, long, next[-2], shifted(a, COUNT(a), i, n))
    EXPECT(uint256, long, next[-1], shifted(a, COUNT(a), i, -n))
  }
  static int256 constant = -5;
  int256 given = words[0], loaded;
  simd_loade(loaded, a + 1);
  EXPECT(int256, long, constant, SECOND_CHIP && i ? -1 : -5)
  EXPECT(int256, long, given, SECOND_CHIP && i ? 0 : 5)
  EXPECT(int256, long, loaded, a[1])
  EXPECT_SCALAR(int, simd_ctpopow(simd_set_int256(-1, 0, 5, 1)), 67)
  EXPECT_SCALAR(int, simd_ctlzow(simd_set_uint256(9, 1, 0, 0)), 191)
  EXPECT_SCALAR(int, simd_ctlzow(0), 256)
}

#if SECOND_CHIP
#include "second_mpe.h"
#endif

static void check_operations(void) {
#if SECOND_CHIP
  check_second_mpe();
#endif
  check_doubles(), check_floats(), check_words(), check_wide_integers();
  simd_print_floatv4(simd_set_floatv4(1, 2, 3, 4));
}

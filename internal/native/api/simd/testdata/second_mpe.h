#define SUFFIXED(T, Lane, s)                                    \
  {                                                             \
    REALS(T, Lane)                                              \
    (void)vnan;                                                 \
    SIGNS(T, Lane, s)                                           \
    SELECTS(T, Lane, simd_vfsel, s)                             \
    EXTREMES_AND_REDUCTIONS(T, Lane, s)                         \
    LANES_0_TO_3(T, Lane, simd_vinsf##s, simd_vextf##s)         \
    CONCATENATION(T, Lane, simd_vcon##s, 3)                     \
    EXPECT(T, Lane, simd_vcpyf##s(a[1]), a[1])                  \
    EXPECT(T, Lane, simd_vsll##s##1(vb), i ? b[i - 1] : 0)      \
    EXPECT(T, Lane, simd_vsll##s##3(vb), i == 3 ? b[0] : 0)     \
    EXPECT(T, Lane, simd_vsrl##s##2(vb), i < 2 ? b[i + 2] : 0)  \
  }

static void check_second_mpe(void) {
  SUFFIXED(doublev4, double, d)
  SUFFIXED(floatv4, float, s)
  WORDS(intv8)
  EXTREMES_AND_REDUCTIONS(intv8, int, w)
  CONCATENATION(intv8, int, simd_vconw, 5)
  WORD_COMPARES(intv8, wi, 5, 5)
  WORD_SHIFTS(intv8, wi, 7, 7)
  EXPECT(uintv8, unsigned, simd_umaxw(va, vb), fmax((unsigned)a[i], (unsigned)b[i]))
  EXPECT(uintv8, unsigned, simd_uminw(va, vb), fmin((unsigned)a[i], (unsigned)b[i]))
  EXPECT_SCALAR(unsigned, simd_reduc_umaxw(vwhole), -1)
  EXPECT_SCALAR(unsigned, simd_reduc_uminw(vwhole), 0)
  EXPECT_SCALAR(int, simd_vcmpgewi(vwhole, 4) + 2 * simd_vcmpgew(vwhole, 5), 1)
  EXPECT(intv8, int, simd_vselltwi(va, vb, 31), a[i] < 0 ? b[i] : 31)
  EXPECT(intv8, int, simd_vucsubwi(va, 200), saturated(a[i] - 200L, 32))
  EXPECT(intv8, short, simd_vucaddhi(0x7f800001, 200), i % 2 ? 0x7fff : 201)
  EXPECT(intv8, signed char, simd_vucaddbi(0x7f, 3), i % 4 ? 3 : 0x7f)
  EXPECT(int256, long, simd_vaddli(simd_set_int256(0, 1, 2, 3), 9), i + 9)
  EXPECT(int256, long, simd_sllowi(1, 65), i == 1 ? 2 : 0)
  EXPECT(intv8, int, simd_vlog(0x96, va, vb, vc), a[i] ^ b[i] ^ c[i])
  EXPECT(intv8, int, simd_vlog(0xe8, va, vb, vc), (a[i] & b[i]) | (c[i] & (a[i] | b[i])))
  simd_print_int256(-3);
  simd_print_floatv4_X(simd_set_floatv4(0, 1, 2, -2));
}

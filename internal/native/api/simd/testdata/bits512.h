typedef doublev8 doubles;
typedef floatv8 floats;
typedef intv16 ints;
typedef uintv16 naturals;

#define ANY_REAL(T, Lane, s, f, fma, ulp)                                     \
  REALS(T, Lane)                                                              \
  ARITHMETIC(T, Lane, s, fma, ulp)                                            \
  COMPARES(T, Lane, s)                                                        \
  SIGNS(T, Lane, s)                                                           \
  SELECTS(T, Lane, simd_v##f##sel, s)                                         \
  EXTREMES_AND_REDUCTIONS(T, Lane, s)                                         \
  EXPECT(T, Lane, simd_vcpy##f##s(a[1]), a[1])                                \
  EXPECT(T, Lane, simd_vins##f##s(b[0], va, 5), i == 5 ? b[0] : a[i])         \
  EXPECT_SCALAR(Lane, simd_vext##f##s(va, 5), a[5])

/* A selector that takes pairs of words from a and b in turn. */
static intv16 interleave(void) {
  unsigned __int128 bits = 0;
  for (int word = 15; word >= 0; word--)
    bits = bits << 5 | (word / 2 % 2 * 16 + word / 4 * 2 + word % 2);
  intv16 selector = 0;
  memcpy((void *)&selector, &bits, sizeof bits);
  return selector;
}

#define SINGLE_OR_DOUBLE(T, Lane, s, fma, ulp)                                            \
  ANY_REAL(T, Lane, s, f, fma, ulp)                                                       \
  LANES_0_TO_7(T, Lane, simd_vinsf##s, simd_vextf##s)                                     \
  EXPECT(T, Lane, simd_set_##T(0, 1, 2, 3, 4, 5, 6, a[0]), i < 7 ? i : a[0])              \
  EXPECT(T, Lane, simd_vfrec##s(vb), 1 / b[i])                                            \
  EXPECT(T, Lane, simd_vfrecp##s(vb), 1 / b[i])                                           \
  EXPECT(T, Lane, simd_vrsqrt##s(vb * vb), 1 / (Lane)sqrt(b[i] * b[i]))                   \
  CONCATENATION(T, Lane, simd_vcon##s, 3)                                                 \
  EXPECT(T, Lane, simd_vshf##s(va, vb, interleave()), (i % 2 ? b : a)[i / 2])

static void check_doubles(void) { SINGLE_OR_DOUBLE(doublev8, double, d, fma, 0x1p-30) }

static void check_floats(void) {
  SINGLE_OR_DOUBLE(floatv8, float, s, fmaf, 0x1p-15)
  EXPECT(float16v32, float16, simd_vfcvtsh(va, 2), i % 4 == 2 ? a[i / 4] : 0)
  EXPECT(floatv8, float, simd_vfcvths(simd_vfcvtsh(va, 1), 1), (float16)a[i])
}

static double half_fma(double a, double b, double c) { return a * b + c; }

static void check_halves(void) {
  ANY_REAL(float16v32, float16, h, , half_fma, 0x1p-6)
  unsigned fields[16] = {0};
  for (int bit = 0; bit < 6 * 32; bit++) fields[bit / 32] |= ((63 - 2u * (bit / 6)) >> bit % 6 & 1) << bit % 32;
  intv16 backwards;
  simd_loadu(backwards, fields);
  EXPECT(float16v32, float16, simd_vshfh(va, vb, backwards), (i < 16 ? b : a)[(63 - 2 * i) % 32])
  simd_loade(va, b + 5);
  EXPECT(float16v32, float16, va, b[5])
  EXPECT_SCALAR(float16, sqrth(a[1] * a[1]), 2.25)
}

static void check_words(void) {
  WORDS(intv16)
  INTEGERS(intv16, int, w)
  LOGIC(intv16, int, w)
  WORD_COMPARES(intv16, w, vb, b[i])
  WORD_COMPARES(intv16, wi, 5, 5)
  WORD_OPERATORS(intv16, uintv16)
  CONCATENATION(intv16, int, simd_vconw, 11)
  EXPECT(uintv16, unsigned, simd_vmulw((uintv16)va, (uintv16)vb), (unsigned)a[i] * b[i])
  EXPECT(uintv16, unsigned, simd_vdivw((uintv16)va, 7), (unsigned)a[i] / 7)
  EXPECT(intv16, int, simd_vdivw(va, vb | 2), a[i] / (b[i] | 2))
  EXPECT(intv16, int, simd_vlog2xi(va, vb, 7), ~(a[i] & b[i]))
  EXPECT(intv16, int, simd_vlog2xi_i(va, 200, 6), a[i] ^ 200)
  WORD_SHIFTS(intv16, w, vc, c[i])
  WORD_SHIFTS(intv16, wi, 37, 37)
  LANES_0_TO_7(intv16, int, simd_vinsw, simd_vextw)
  AT_LANE(15, intv16, int, simd_vinsw, simd_vextw)
  EXPECT(intv16, int, simd_vnotw(va), ~a[i])
  EXPECT(intv16, int, simd_vaddwi(va, 9), a[i] + 9)
  EXPECT(intv16, int, simd_vsubwi(va, 9), a[i] - 9)
  EXPECT(intv16, int, simd_vcpyw(a[1]), a[1])
  EXPECT(intv16, int, simd_vinsw(1, va, 12), i == 12 ? 1 : a[i])
  EXPECT(intv16, int, simd_vshfw(va, vb, interleave()), (i / 2 % 2 ? b : a)[i / 4 * 2 + i % 2])
  EXPECT_SCALAR(int, simd_vextw(va, 12), a[12])
  EXPECT_SCALAR(int, simd_reduc_plusw(simd_set_intv16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)), 120)
}

static void check_wide_integers(void) {
  WIDE_INTEGERS(int512, simd_sllx, simd_srlx)
  LOGIC(int512, long, l)
  EXPECT(int512, long, simd_sllx(va, 449), shifted(a, 8, i, 449))
  EXPECT(int512, long, simd_vlog2xx(va, vb, 14), a[i] | b[i])
  EXPECT(int512, long, simd_vlog2xx_i(va, 3, 8), a[i] & 0x300000003)
  INPUT(doublev8, double, d, REAL(i))
  doublev8 doubled = vb;
  floatv8 floated = vb;
  int512 truncated = vd;
  EXPECT(doublev8, double, doubled, b[i])
  EXPECT(floatv8, float, floated, b[i])
  EXPECT(int512, long, truncated, d[i])
  EXPECT(doublev8, double, (doublev8)(int512)vd, (long)d[i])
  EXPECT(int512, long, simd_vnotl(va), ~a[i])
  EXPECT(int512, long, simd_vaddli(va, 9), a[i] + 9)
  EXPECT(int512, long, simd_vsubli(va, 9), a[i] - 9)
  EXPECT(int512, long, simd_vcpyl(a[1]), a[1])
  EXPECT(int512, long, simd_vinsl(b[0], va, 6), i == 6 ? b[0] : a[i])
  EXPECT(int512, long, simd_vinsl7(b[0], va), i == 7 ? b[0] : a[i])
}

static void check_tables(void) {
  static __thread_local unsigned space[16 * 4];
  unsigned rows[16][4], *tables[16];
  for (int i = 0; i < 64; i++) rows[i / 4][i % 4] = 100 * (i / 4) + i % 4, tables[i / 4] = rows[i / 4];
  INPUT(uintv16, unsigned, at, 4 * (i % 3))
  uintv16 bases = CRTS_ptab_cpy(tables, 4, 16, space);
  EXPECT(uintv16, unsigned, CRTS_ptab_lookup(vat, bases), 100 * i + i % 3)
  bases = CRTS_ptab_cpy16(rows[2], 4, space);
  CRTS_ptab_write(vat, CRTS_get_ptab_addr(space), vat + 7);
  EXPECT(uintv16, unsigned, CRTS_ptab_lookup(4, bases), i % 3 == 1 ? 11 : 201)
}

static void check_operations(void) {
  check_doubles(), check_floats(), check_halves(), check_words(), check_wide_integers(), check_tables();
  simd_fprint_int512(stdout, simd_set_int512(0, 1, 2, 3, 4, 5, 6, -255));
  simd_print_int512_X(simd_set_int512(0, 1, 2, 3, 4, 5, 6, 255));
}

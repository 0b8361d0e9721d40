/* Checks vectors against scalar arithmetic. It is both C and C++. */
#include <math.h>
#include <simd.h>
#include <stdio.h>
#include <string.h>

static int checks;

__attribute__((noinline)) static void compare(const char *what, const void *got, const void *want, size_t bytes) {
  checks++;
  if (memcmp(got, want, bytes))
    printf("wrong: %s\n", what);
}

#define SECOND_CHIP (__SWRUN_GENERATION__ != 1)
#define TRUE (SECOND_CHIP ? 1 : 2)
#define COUNT(array) ((int)(sizeof(array) / sizeof(array)[0]))

/* The vector must be of type T, and its lane i must have the bits of `lane`. */
#define EXPECT(T, Lane, vector, lane)                              \
  {                                                                \
    __typeof__(vector) got = vector;                               \
    T *typed = &got;                                               \
    Lane want[sizeof(T) / sizeof(Lane)];                           \
    for (int i = 0; i < COUNT(want); i++) want[i] = (Lane)(lane); \
    compare(#T " " #vector, typed, want, sizeof want);             \
  }
#define EXPECT_SCALAR(Lane, value, expected) \
  { Lane got = value, want = expected; compare(#value, &got, &want, sizeof got); }

/* Declares the array x, of lanes that the compiler cannot foresee, and the vector vx of them. */
#define INPUT(T, Lane, x, lane)                            \
  Lane x[sizeof(T) / sizeof(Lane)];                        \
  T v##x;                                                  \
  for (int i = 0; i < COUNT(x); i++) x[i] = (Lane)(lane); \
  simd_loadu(v##x, x)

static volatile double reals[] = {1.5, -2.25, 0, 7, -0.0, 3.125, -9, 0.1, 7, 40, -0.3};
static volatile int words[] = {5, -7, 0, 0x7fffff00, -0x7fffff00, 33, 0x7f80017f, -1, 5, 0x12345678, 64};
#define REAL(i) reals[(i) % COUNT(reals)]
#define WORD(i) words[(i) % COUNT(words)]

#define REALS(T, Lane)                                     \
  INPUT(T, Lane, a, REAL(i))                               \
  INPUT(T, Lane, b, i == 3 ? 7 : REAL(i + 5) + 0.75)       \
  INPUT(T, Lane, c, REAL(i + 7) + 1)                       \
  INPUT(T, Lane, nan, i == 1 ? NAN : 1)

/* The sum is what rounding the product would lose, so only a fused operation finds it. */
#define ARITHMETIC(T, Lane, s, fma, ulp)                                 \
  EXPECT(T, Lane, simd_vadd##s(va, vb), a[i] + b[i])                     \
  EXPECT(T, Lane, simd_vsub##s(va, vb), a[i] - b[i])                     \
  EXPECT(T, Lane, simd_vmul##s(va, vb), a[i] * b[i])                     \
  EXPECT(T, Lane, simd_vdiv##s(va, vb), a[i] / b[i])                     \
  EXPECT(T, Lane, simd_vsqrt##s(vb * vb), sqrt((double)(Lane)(b[i] * b[i])))     \
  EXPECT(T, Lane, simd_vma##s(va, vb, vc), fma(a[i], b[i], c[i]))        \
  EXPECT(T, Lane, simd_vms##s(va, vb, vc), fma(a[i], b[i], -c[i]))       \
  EXPECT(T, Lane, simd_vnma##s(va, vb, vc), fma(-a[i], b[i], c[i]))      \
  EXPECT(T, Lane, simd_vnms##s(va, vb, vc), fma(-a[i], b[i], -c[i]))     \
  EXPECT(T, Lane, simd_vms##s(1 + ulp, 1 + ulp, 1 + 2 * ulp), ulp * ulp) \
  EXPECT(T, Lane, -va, -a[i])

#define SELECTS(T, Lane, stem, s)                                   \
  EXPECT(T, Lane, stem##eq##s(va, vb, vc), a[i] == 0 ? b[i] : c[i]) \
  EXPECT(T, Lane, stem##lt##s(va, vb, vc), a[i] < 0 ? b[i] : c[i])  \
  EXPECT(T, Lane, stem##le##s(va, vb, vc), a[i] <= 0 ? b[i] : c[i])

#define COMPARES(T, Lane, s)                                    \
  EXPECT(T, Lane, simd_vfcmpeq##s(va, vb), TRUE * (a[i] == b[i])) \
  EXPECT(T, Lane, simd_vfcmple##s(va, vb), TRUE * (a[i] <= b[i])) \
  EXPECT(T, Lane, simd_vfcmplt##s(va, vb), TRUE * (a[i] < b[i]))  \
  EXPECT(T, Lane, simd_vfcmpun##s(va, vnan), TRUE * (i == 1))     \
  EXPECT(T, Lane, va == vb, TRUE * (a[i] == b[i]))                \
  EXPECT(T, Lane, -va <= -7, TRUE * (a[i] >= 7))                  \
  EXPECT(T, Lane, vnan * (va < vb + 0) < 1, TRUE * (i != 1 && a[i] >= b[i]))

/* A vector that begins k lanes into an aligned one. */
#define CONCATENATION(T, Lane, name, k) \
  EXPECT(T, Lane, name(va, vb, (char *)0 + 5 * sizeof(T) + k * sizeof(Lane)), \
         (i + k < COUNT(a) ? a : b)[(i + k) % COUNT(a)])

/* The reductions add whole numbers, so that their order does not matter. */
#define EXTREMES_AND_REDUCTIONS(T, Lane, s)                                      \
  INPUT(T, Lane, whole, i * 5 % COUNT(whole) - 3)                                \
  EXPECT(T, Lane, simd_smax##s(va, vb), fmax((double)a[i], (double)b[i]))        \
  EXPECT(T, Lane, simd_smin##s(va, vb), fmin((double)a[i], (double)b[i]))        \
  EXPECT_SCALAR(Lane, simd_reduc_plus##s(vwhole), COUNT(a) * (COUNT(a) - 7) / 2) \
  EXPECT_SCALAR(Lane, simd_reduc_smax##s(vwhole), COUNT(a) - 4)                  \
  EXPECT_SCALAR(Lane, simd_reduc_smin##s(vwhole), -3)

#define SIGNS(T, Lane, s)                                                        \
  EXPECT(T, Lane, simd_vcpys##s(va, vb), copysign((double)b[i], (double)a[i]))   \
  EXPECT(T, Lane, simd_vcpysn##s(va, vb), -copysign((double)b[i], (double)a[i])) \
  EXPECT(T, Lane, simd_vcpyse##s(vb, vc), \
         copysign(ldexp((double)c[i], ilogb((double)b[i]) - ilogb((double)c[i])), (double)b[i]))

#define WORDS(T)                                   \
  INPUT(T, int, a, WORD(i))                        \
  INPUT(T, int, b, i == 5 ? 33 : WORD(i + 3))      \
  INPUT(T, int, c, WORD(i + 7))

#define INTEGERS(T, Lane, s)                                                   \
  EXPECT(T, Lane, simd_vadd##s(va, vb), (unsigned Lane)a[i] + b[i])            \
  EXPECT(T, Lane, simd_vsub##s(va, vb), (unsigned Lane)a[i] - b[i])

#define LOGIC(T, Lane, s)                                 \
  EXPECT(T, Lane, simd_vand##s(va, vb), a[i] & b[i])      \
  EXPECT(T, Lane, simd_vbis##s(va, vb), a[i] | b[i])      \
  EXPECT(T, Lane, simd_vxor##s(va, vb), a[i] ^ b[i])      \
  EXPECT(T, Lane, simd_vbic##s(va, vb), a[i] & ~b[i])     \
  EXPECT(T, Lane, simd_vornot##s(va, vb), a[i] | ~b[i])   \
  EXPECT(T, Lane, (~va & vb) | (va ^ 5), (~a[i] & b[i]) | (a[i] ^ 5))

#define WORD_COMPARES(T, s, vb, b)                                      \
  EXPECT(T, int, simd_vcmpeq##s(va, vb), a[i] == b)                     \
  EXPECT(T, int, simd_vcmple##s(va, vb), a[i] <= b)                     \
  EXPECT(T, int, simd_vcmplt##s(va, vb), a[i] < b)                      \
  EXPECT(T, int, simd_vcmpule##s(va, vb), (unsigned)a[i] <= (unsigned)b) \
  EXPECT(T, int, simd_vcmpult##s(va, vb), (unsigned)a[i] < (unsigned)b)

#define WORD_OPERATORS(T, U)                                            \
  EXPECT(T, int, va == vb, a[i] == b[i])                                \
  EXPECT(T, int, 5 <= va, 5 <= a[i])                                    \
  EXPECT(T, int, va < vb, a[i] < b[i])                                  \
  EXPECT(U, unsigned, (U)va < (U)vb, (unsigned)a[i] < (unsigned)b[i])

#define WORD_SHIFTS(T, s, count, n)                                                       \
  EXPECT(T, int, simd_vsll##s(va, count), (unsigned)a[i] << (unsigned)n % 32)             \
  EXPECT(T, int, simd_vsrl##s(va, count), (unsigned)a[i] >> (unsigned)n % 32)             \
  EXPECT(T, int, simd_vsra##s(va, count), a[i] >> (unsigned)n % 32)                       \
  EXPECT(T, int, simd_vrol##s(va, count), (unsigned)a[i] * 0x100000001ul >> (32 - (unsigned)n % 32))

/* Lane i of the words shifted up by n bits, found bit by bit. */
static long shifted(const long *words, int lanes, int i, int n) {
  unsigned long word = 0;
  for (int bit = 0, from = 64 * i - n; bit < 64; bit++, from++)
    if (from >= 0 && from < 64 * lanes)
      word |= (unsigned long)(words[from / 64] >> from % 64 & 1) << bit;
  return word;
}

#define WIDE_INTEGERS(T, left, right)                          \
  INPUT(T, long, a, WORD(i) * 0x9e3779b97f4a7c15ul)            \
  INPUT(T, long, b, WORD(i + 3) * 0x7fffffff1ul)               \
  INTEGERS(T, long, l)                                         \
  for (int n = 0; n < 256; n += 32 + (n > 64)) {               \
    EXPECT(T, long, left(va, n), shifted(a, COUNT(a), i, n))   \
    EXPECT(T, long, right(va, n), shifted(a, COUNT(a), i, -n)) \
  }

#define AT_LANE(n, T, Lane, insert, extract)                  \
  EXPECT(T, Lane, insert##n(b[0], va), i == n ? b[0] : a[i]) \
  EXPECT_SCALAR(Lane, extract##n(va), a[n])
#define LANES_0_TO_3(...) \
  AT_LANE(0, __VA_ARGS__) AT_LANE(1, __VA_ARGS__) AT_LANE(2, __VA_ARGS__) AT_LANE(3, __VA_ARGS__)
#define LANES_0_TO_7(...) \
  LANES_0_TO_3(__VA_ARGS__) \
  AT_LANE(4, __VA_ARGS__) AT_LANE(5, __VA_ARGS__) AT_LANE(6, __VA_ARGS__) AT_LANE(7, __VA_ARGS__)

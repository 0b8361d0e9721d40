/* The families of operations that both widths have. */

/* Multiply-adds round once, as the chip's do. */
#define SWRUN_ARITHMETIC(T, s, fma, sqrt)                           \
  SWRUN_OPERATOR2(T, vadd##s, a + b)                                \
  SWRUN_OPERATOR2(T, vsub##s, a - b)                                \
  SWRUN_OPERATOR2(T, vmul##s, a * b)                                \
  SWRUN_OPERATOR2(T, vdiv##s, a / b)                                \
  SWRUN_LANEWISE1(T, simd_vsqrt##s, "sqrt", sqrt(a[i]))             \
  SWRUN_LANEWISE3(T, simd_vma##s, "fma", fma(a[i], b[i], c[i]))     \
  SWRUN_OPERATOR3(T, vms##s, simd_vma##s(a, b, -c))                 \
  SWRUN_OPERATOR3(T, vnma##s, simd_vma##s(-a, b, c))                \
  SWRUN_OPERATOR3(T, vnms##s, simd_vma##s(-a, b, -c))

#define SWRUN_COMPARES(T, prefix, s)                                        \
  SWRUN_LANEWISE2(T, prefix##vfcmpeq##s, "select", a[i] == b[i] ? 2 : 0)    \
  SWRUN_LANEWISE2(T, prefix##vfcmple##s, "select", a[i] <= b[i] ? 2 : 0)    \
  SWRUN_LANEWISE2(T, prefix##vfcmplt##s, "select", a[i] < b[i] ? 2 : 0)     \
  SWRUN_LANEWISE2(T, prefix##vfcmpun##s, "select", __builtin_isunordered((double)a[i], (double)b[i]) ? 2 : 0)

#define SWRUN_SELECTS(T, stem, s, chain)                             \
  SWRUN_LANEWISE3(T, stem##eq##s, chain, a[i] == 0 ? b[i] : c[i])    \
  SWRUN_LANEWISE3(T, stem##lt##s, chain, a[i] < 0 ? b[i] : c[i])     \
  SWRUN_LANEWISE3(T, stem##le##s, chain, a[i] <= 0 ? b[i] : c[i])

/* Each lane takes the masked bits from a, flipped where `flip` says, and the rest from b. */
#define SWRUN_SPLICE(T, Bits, name, mask, flip)                                                     \
  SWRUN_INSTRUCTION("select") swrun_raw_##T swrun_raw_##name(swrun_raw_##T a, swrun_raw_##T b) {    \
    typedef Bits bits __attribute__((__vector_size__(sizeof a)));                                   \
    return (swrun_raw_##T)((((bits)a ^ (Bits)(flip)) & (Bits)(mask)) | ((bits)b & (Bits)~(mask)));  \
  }                                                                                                 \
  SWRUN_INLINE T name(T a, T b) { return swrun_raw_##name(SWRUN_RAW(a), SWRUN_RAW(b)); }
#define SWRUN_SIGN(Bits) (1ul << (8 * sizeof(Bits) - 1))
#define SWRUN_SIGNS(T, Bits, fraction_bits, prefix, s)                               \
  SWRUN_SPLICE(T, Bits, prefix##vcpys##s, SWRUN_SIGN(Bits), 0)                       \
  SWRUN_SPLICE(T, Bits, prefix##vcpysn##s, SWRUN_SIGN(Bits), SWRUN_SIGN(Bits))       \
  SWRUN_SPLICE(T, Bits, prefix##vcpyse##s, ~0ul << fraction_bits, 0)

/* Sums wrap, so they are taken in the unsigned type U. */
#define SWRUN_INTEGER_SUMS(T, U, s)                \
  SWRUN_OPERATOR2(T, vadd##s, (T)((U)a + (U)b))    \
  SWRUN_OPERATOR2(T, vsub##s, (T)((U)a - (U)b))

#define SWRUN_LOGIC(T, s)                                       \
  SWRUN_OPERATOR2(T, vand##s, a & b)                            \
  SWRUN_OPERATOR2(T, vbis##s, a | b)                            \
  SWRUN_OPERATOR2(T, vxor##s, a ^ b)                            \
  SWRUN_LANEWISE2(T, simd_vbic##s, "int", a[i] & ~b[i])         \
  SWRUN_LANEWISE2(T, simd_vornot##s, "int", a[i] | ~b[i])

#define SWRUN_INTEGER_COMPARES(T)                                                \
  SWRUN_LANEWISE2(T, simd_vcmpeqw, "int", a[i] == b[i])                          \
  SWRUN_LANEWISE2(T, simd_vcmplew, "int", a[i] <= b[i])                          \
  SWRUN_LANEWISE2(T, simd_vcmpltw, "int", a[i] < b[i])                           \
  SWRUN_LANEWISE2(T, simd_vcmpulew, "int", (unsigned)a[i] <= (unsigned)b[i])     \
  SWRUN_LANEWISE2(T, simd_vcmpultw, "int", (unsigned)a[i] < (unsigned)b[i])

/* `form` says whether the count is an int or a vector's lane. */
#define SWRUN_LANE_SHIFTS(form, T, s, count)                       \
  form(T, simd_vsll##s, "int", (unsigned)a[i] << (count & 31))     \
  form(T, simd_vsrl##s, "int", (unsigned)a[i] >> (count & 31))     \
  form(T, simd_vsra##s, "int", a[i] >> (count & 31))               \
  form(T, simd_vrol##s, "int", (unsigned)a[i] << (count & 31) | (unsigned)a[i] >> (-(unsigned)count & 31))

/* Shifts of the whole value, by a count modulo its width. The operators << and >> are these too. */
#define SWRUN_WORD(i) ((i) >= 0 && (i) < SWRUN_LANES(a) ? (unsigned long)a[i] : 0)
#define SWRUN_WORDS_SHIFTED ((n >> 6) & (SWRUN_LANES(a) - 1))
#define SWRUN_WHOLE_SHIFTS(T, left, right) \
  SWRUN_LANEWISE_BY(T, swrun_shift_left, "int", \
                    SWRUN_WORD(i - SWRUN_WORDS_SHIFTED) << (n & 63) | \
                        SWRUN_WORD(i - SWRUN_WORDS_SHIFTED - 1) >> 1 >> (~n & 63)) \
  SWRUN_LANEWISE_BY(T, swrun_shift_right, "int", \
                    SWRUN_WORD(i + SWRUN_WORDS_SHIFTED) >> (n & 63) | \
                        SWRUN_WORD(i + SWRUN_WORDS_SHIFTED + 1) << 1 << (~n & 63)) \
  SWRUN_INLINE T left(T a, int n) { return swrun_shift_left(a, n); } \
  SWRUN_INLINE T right(T a, int n) { return swrun_shift_right(a, n); }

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

#define SWRUN_TRUE (SWRUN_FIRST_CHIP ? 2 : 1)
#define SWRUN_COMPARES(T, prefix, s)                                              \
  SWRUN_LANEWISE2(T, prefix##vfcmpeq##s, "select", a[i] == b[i] ? SWRUN_TRUE : 0) \
  SWRUN_LANEWISE2(T, prefix##vfcmple##s, "select", a[i] <= b[i] ? SWRUN_TRUE : 0) \
  SWRUN_LANEWISE2(T, prefix##vfcmplt##s, "select", a[i] < b[i] ? SWRUN_TRUE : 0)  \
  SWRUN_LANEWISE2(T, prefix##vfcmpun##s, "select", __builtin_isunordered((double)a[i], (double)b[i]) ? SWRUN_TRUE : 0)

/* The operators ==, <= and < of T are these operations, which take vectors of the type In. */
#define SWRUN_COMPARISON(T, In, name, operation) \
  SWRUN_INLINE T SWRUN_FOR_TYPE(name, T)(T a, T b) { return (T)operation((In)a, (In)b); }
#define SWRUN_COMPARISONS(T, In, equal, at_most, less) \
  SWRUN_COMPARISON(T, In, swrun_equal, equal)          \
  SWRUN_COMPARISON(T, In, swrun_at_most, at_most)      \
  SWRUN_COMPARISON(T, In, swrun_less, less)

#define SWRUN_SELECTS(T, stem, s, chain)                             \
  SWRUN_LANEWISE3(T, stem##eq##s, chain, a[i] == 0 ? b[i] : c[i])    \
  SWRUN_LANEWISE3(T, stem##lt##s, chain, a[i] < 0 ? b[i] : c[i])     \
  SWRUN_LANEWISE3(T, stem##le##s, chain, a[i] <= 0 ? b[i] : c[i])

/* Each lane takes the masked bits from a, flipped where `flip` says, and the rest from b.
   A cast by way of bytes never converts values. */
#define SWRUN_SPLICE(T, Bits, name, mask, flip)                                                     \
  SWRUN_INSTRUCTION("select") swrun_raw_##T swrun_raw_##name(swrun_raw_##T a, swrun_raw_##T b) {    \
    typedef Bits bits __attribute__((__vector_size__(sizeof a)));                                   \
    typedef char bytes __attribute__((__vector_size__(sizeof a)));                                  \
    bits x = (bits)(bytes)a ^ (Bits)(flip), y = (bits)(bytes)b;                                     \
    return (swrun_raw_##T)(bytes)((x & (Bits)(mask)) | (y & (Bits)~(mask)));                        \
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

#define SWRUN_INTEGER_COMPARES(T, U)                                         \
  SWRUN_LANEWISE2(T, simd_vcmpeqw, "int", a[i] == b[i])                      \
  SWRUN_LANEWISE2(T, simd_vcmplew, "int", a[i] <= b[i])                      \
  SWRUN_LANEWISE2(T, simd_vcmpltw, "int", a[i] < b[i])                       \
  SWRUN_LANEWISE2(T, simd_vcmpulew, "int", (unsigned)a[i] <= (unsigned)b[i]) \
  SWRUN_LANEWISE2(T, simd_vcmpultw, "int", (unsigned)a[i] < (unsigned)b[i])  \
  SWRUN_COMPARISONS(T, T, simd_vcmpeqw, simd_vcmplew, simd_vcmpltw)          \
  SWRUN_COMPARISONS(U, T, simd_vcmpeqw, simd_vcmpulew, simd_vcmpultw)

/* `form` says whether the count is an int or a vector's lane. */
#define SWRUN_LANE_SHIFTS(form, T, s, count)                       \
  form(T, simd_vsll##s, "int", (unsigned)a[i] << (count & 31))     \
  form(T, simd_vsrl##s, "int", (unsigned)a[i] >> (count & 31))     \
  form(T, simd_vsra##s, "int", a[i] >> (count & 31))               \
  form(T, simd_vrol##s, "int", (unsigned)a[i] << (count & 31) | (unsigned)a[i] >> (-(unsigned)count & 31))

/* Shifts of the whole value, by a count modulo its width. The operators << and >> of 256 bits are these too. */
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

/* The rest are the SW26010pro's alone. */

/* Folds the upper half of the lanes onto the lower until one is left. */
#define SWRUN_REDUCTION(T, Lane, name, chain, fold)                  \
  SWRUN_INSTRUCTION(chain) Lane swrun_raw_##name(swrun_raw_##T a) {  \
    int half, i;                                                     \
    for (half = SWRUN_LANES(a) / 2; half; half /= 2)                 \
      for (i = 0; i < half; i++) a[i] = fold(a[i], a[i + half]);     \
    return a[0];                                                     \
  }                                                                  \
  SWRUN_INLINE Lane name(T a) { return swrun_raw_##name(SWRUN_RAW(a)); }
#define SWRUN_SUM(x, y) ((x) + (y))
#define SWRUN_WRAPPED_SUM(x, y) ((unsigned)(x) + (unsigned)(y))
#define SWRUN_LARGER(x, y) ((x) > (y) ? (x) : (y))
#define SWRUN_SMALLER(x, y) ((x) < (y) ? (x) : (y))

/* `sum` and `extreme` are the chains of the reductions. */
#define SWRUN_REAL(T, Lane, s, sum, extreme)                                  \
  SWRUN_COMPARES(T, simd_, s)                                                 \
  SWRUN_COMPARISONS(T, T, simd_vfcmpeq##s, simd_vfcmple##s, simd_vfcmplt##s)  \
  SWRUN_LANEWISE2(T, simd_smax##s, "minmax", SWRUN_LARGER(a[i], b[i]))        \
  SWRUN_LANEWISE2(T, simd_smin##s, "minmax", SWRUN_SMALLER(a[i], b[i]))       \
  SWRUN_REDUCTION(T, Lane, simd_reduc_plus##s, sum, SWRUN_SUM)                \
  SWRUN_REDUCTION(T, Lane, simd_reduc_smax##s, extreme, SWRUN_LARGER)         \
  SWRUN_REDUCTION(T, Lane, simd_reduc_smin##s, extreme, SWRUN_SMALLER)

/* NAMEi takes a constant for its last vector. */
#define SWRUN_IMMEDIATE(T, name) SWRUN_INLINE T name##i(T a, int n) { return name(a, (T)n); }
#define SWRUN_IMMEDIATE_COMPARES(T)                                     \
  SWRUN_IMMEDIATE(T, simd_vcmpeqw) SWRUN_IMMEDIATE(T, simd_vcmplew)     \
  SWRUN_IMMEDIATE(T, simd_vcmpltw) SWRUN_IMMEDIATE(T, simd_vcmpulew)    \
  SWRUN_IMMEDIATE(T, simd_vcmpultw)

/* The vector at p, from the two aligned ones that it lies across. */
#define SWRUN_CONCATENATION(T, name)                                                                    \
  SWRUN_INSTRUCTION("shuffle") swrun_raw_##T swrun_raw_##name(swrun_raw_##T a, swrun_raw_##T b, long p) { \
    int n = SWRUN_LANES(a), k = p / sizeof a[0] % n;                                                    \
    SWRUN_EACH(T, (i + k < n ? a : b)[(i + k) % n])                                                     \
  }                                                                                                     \
  SWRUN_INLINE T name(T a, T b, const volatile void *p) {                                               \
    return swrun_raw_##name(SWRUN_RAW(a), SWRUN_RAW(b), (long)p);                                       \
  }

#if !SWRUN_FIRST_CHIP
#define SWRUN_ROUNDED_DOWN(v, p) ((void *)((unsigned long)(p) & -sizeof(v)))
#define simd_load_u(v, p) simd_load(v, SWRUN_ROUNDED_DOWN(v, p))
#endif

/* Each bit of the result is the entry of a truth table that the bits of a, b and c number. */
#define SWRUN_TRUTH_TABLE(T)                                                                                   \
  SWRUN_INSTRUCTION("int")                                                                                     \
  swrun_raw_##T swrun_raw_truth_table(swrun_raw_##T a, swrun_raw_##T b, swrun_raw_##T c, int table) {          \
    swrun_raw_##T r = {0};                                                                                     \
    int entry;                                                                                                 \
    for (entry = 0; entry < 8; entry++)                                                                        \
      if (table >> entry & 1) r |= (entry & 1 ? a : ~a) & (entry & 2 ? b : ~b) & (entry & 4 ? c : ~c);         \
    return r;                                                                                                  \
  }                                                                                                            \
  SWRUN_INLINE T swrun_truth_table(T a, T b, T c, int table) {                                                 \
    return swrun_raw_truth_table(SWRUN_RAW(a), SWRUN_RAW(b), SWRUN_RAW(c), table);                             \
  }
#define SWRUN_ALL_OR_NONE(table, entries) (((table) & (entries)) == 0 || ((table) & (entries)) == (entries))
#define SWRUN_IF_SYMMETRIC(name, symmetric, value)                                                             \
  __extension__({                                                                                              \
    SWRUN_ASSERT(symmetric, #name ": the order of the inputs is not published, so swrun runs only a constant " \
                                  "truth table that treats them alike; write this with &, |, ^ and ~");        \
    value;                                                                                                     \
  })

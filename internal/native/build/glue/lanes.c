// The vector instructions of Fortran that are no operators of GCC. The plugin calls swrun_lanes_OPERATION_TYPE.
#include <math.h>
#include <string.h>

#pragma GCC diagnostic ignored "-Wpsabi"

#define LANES(v) ((int)(sizeof(v) / sizeof(v)[0]))

#define EACH(T, operation, parameters, lane)           \
  T swrun_lanes_##operation##_##T parameters {         \
    T r;                                               \
    for (int i = 0; i < LANES(r); i++) r[i] = (lane);  \
    return r;                                          \
  }

// As in simd.h, the upper half of the lanes is folded onto the lower.
#define REDUCTION(T, Lane, operation, folded)          \
  Lane swrun_lanes_##operation##_##T(T a) {            \
    for (int half = LANES(a) / 2; half; half /= 2)     \
      for (int i = 0; i < half; i++) {                 \
        Lane x = a[i], y = a[i + half];                \
        a[i] = (folded);                               \
      }                                                \
    return a[0];                                       \
  }

#define SPLICE(T, Bits, operation, mask, flip)                                  \
  T swrun_lanes_##operation##_##T(T a, T b) {                                   \
    typedef Bits bits __attribute__((vector_size(sizeof a)));                   \
    return (T)((((bits)a ^ (Bits)(flip)) & (Bits)(mask)) | ((bits)b & (Bits)~(mask))); \
  }

#define SIGN(Bits) (1ul << (8 * sizeof(Bits) - 1))
#define JOINED(k) (i + (k) < LANES(a) ? a : b)[(i + (k)) % LANES(a)]

#define TYPE(T, Lane, lanes, Bits, fraction_bits, f)                            \
  typedef Lane T __attribute__((vector_size(lanes * sizeof(Lane))));            \
  EACH(T, eq, (T a, T b), a[i] == b[i])                                         \
  EACH(T, ne, (T a, T b), a[i] != b[i])                                         \
  EACH(T, lt, (T a, T b), a[i] < b[i])                                          \
  EACH(T, le, (T a, T b), a[i] <= b[i])                                         \
  EACH(T, un, (T a, T b), isunordered(a[i], b[i]))                              \
  EACH(T, max, (T a, T b), a[i] > b[i] ? a[i] : b[i])                           \
  EACH(T, min, (T a, T b), a[i] < b[i] ? a[i] : b[i])                           \
  EACH(T, seleq, (T a, T b, T c), a[i] == 0 ? b[i] : c[i])                      \
  EACH(T, sellt, (T a, T b, T c), a[i] < 0 ? b[i] : c[i])                       \
  EACH(T, selle, (T a, T b, T c), a[i] <= 0 ? b[i] : c[i])                      \
  EACH(T, ma, (T a, T b, T c), fma##f(a[i], b[i], c[i]))                        \
  EACH(T, sqrt, (T a), sqrt##f(a[i]))                                           \
  EACH(T, rsqrt, (T a), 1 / sqrt##f(a[i]))                                      \
  EACH(T, rec, (T a), 1 / a[i])                                                 \
  EACH(T, insert, (Lane x, T a, int n), i == (n & (lanes - 1)) ? x : a[i])      \
  EACH(T, con, (T a, T b, long p), JOINED((int)(p / sizeof(Lane) % lanes)))     \
  SPLICE(T, Bits, cpys, SIGN(Bits), 0)                                          \
  SPLICE(T, Bits, cpysn, SIGN(Bits), SIGN(Bits))                                \
  SPLICE(T, Bits, cpyse, ~0ul << fraction_bits, 0)                              \
  REDUCTION(T, Lane, sum, x + y)                                                \
  REDUCTION(T, Lane, largest, x > y ? x : y)                                    \
  REDUCTION(T, Lane, smallest, x < y ? x : y)                                   \
  Lane swrun_lanes_extract_##T(T a, int n) { return a[n & (lanes - 1)]; }

TYPE(v4real4, float, 4, unsigned, 23, f)
TYPE(v4real8, double, 4, unsigned long, 52, )
TYPE(v8real4, float, 8, unsigned, 23, f)
TYPE(v8real8, double, 8, unsigned long, 52, )

// The selector holds a 5-bit index for each 32-bit word. A register holds floats as doubles.
v8real8 swrun_lanes_shf_v8real8(v8real8 a, v8real8 b, v8real8 selector) {
  typedef int words __attribute__((vector_size(sizeof a)));
  unsigned __int128 n;
  words r;
  memcpy(&n, &selector, sizeof n);
  for (int i = 0; i < LANES(r); i++) r[i] = ((words)(n >> 5 * i & 16 ? b : a))[(int)(n >> 5 * i & 15)];
  return (v8real8)r;
}

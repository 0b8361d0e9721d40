/* Prints the cycles that a trip of each loop takes on one CPE. It is both C and C++. */
#include <simd.h>
#include <slave.h>

#if __SWRUN_GENERATION__ == 1
typedef doublev4 doubles;
typedef intv8 ints;
#else
typedef doublev8 doubles;
typedef intv16 ints;
#endif

enum { TRIPS = 120, LANES = sizeof(doubles) / sizeof(double), BLOCK = 4, ROWS = 10 };
static __thread_local doubles in[TRIPS * BLOCK], out[BLOCK * BLOCK];
static __thread_local double factors[TRIPS * BLOCK];
doubles in_main_memory[TRIPS];

#define LOOP(name) __attribute__((noipa)) static void name(int trips)
#define CHAIN(name, T, step) \
  LOOP(name) { T v = (T)out[0]; for (int i = 0; i < trips; i++) v = step; out[0] = (doubles)v; }

CHAIN(operators, doubles, v * 0.5 + in[i])
CHAIN(multiply_add, doubles, simd_vnmsd(v, in[i], v))
CHAIN(from_memory, doubles, v + in_main_memory[i])
CHAIN(root, doubles, simd_vsqrtd(v))
CHAIN(integers, ints, simd_vcmpltw(v, simd_vbicw(v + 1, v) ^ 5) * v)
#if __SWRUN_GENERATION__ != 1
CHAIN(compare, doubles, (((v < v) < v) < v) < v)
CHAIN(half_max, float16v32, simd_smaxh(v, (float16v32)in[i]))
CHAIN(half_sum, float16v32, simd_reduc_plush(v))
CHAIN(half_extreme, float16v32, simd_reduc_sminh(v))
CHAIN(convert, float16v32, simd_vfcvtsh(simd_vfcvths(v, 1), 2))
CHAIN(concatenate, doubles, simd_vcond(simd_vcond(v, v, factors + 1), v, factors + 2))
CHAIN(divide_words, ints, simd_vdivw(v, (ints)in[i] + 1))
#endif

#define BLOCKED(name, step)                                                    \
  LOOP(name) {                                                                 \
    doubles sums[BLOCK][BLOCK], a, b[BLOCK];                                   \
    for (int i = 0; i < BLOCK; i++)                                            \
      for (int j = 0; j < BLOCK; j++) sums[i][j] = factors[0];                 \
    for (int k = 0; k < trips; k++) {                                          \
      for (int j = 0; j < BLOCK; j++) simd_load(b[j], (double *)in + (k * BLOCK + j) * LANES) \
      for (int i = 0; i < BLOCK; i++) {                                        \
        a = factors[k * BLOCK + i];                                            \
        for (int j = 0; j < BLOCK; j++) sums[i][j] = step;                     \
      }                                                                        \
    }                                                                          \
    for (int i = 0; i < BLOCK; i++)                                            \
      for (int j = 0; j < BLOCK; j++) out[i * BLOCK + j] = sums[i][j];         \
  }
BLOCKED(blocked_operators, sums[i][j] + a * b[j])
BLOCKED(blocked_calls, simd_vmad(a, b[j], sums[i][j]))

/* ROWS sums that do not depend on each other, and as many that do. */
#define SUMS(name, start)                                      \
  LOOP(name) {                                                 \
    for (int j = 0, rows = trips / (TRIPS / ROWS); j < rows; j++) { \
      doubles sum = start;                                     \
      for (int k = 0; k < trips; k++) sum += in[k] * in[j + k]; \
      out[j + 1] = sum;                                        \
    }                                                          \
  }
SUMS(sums_apart, 0)
SUMS(sums_in_turn, out[j])

static unsigned long cycles(void) {
  unsigned long now;
  asm volatile("rcsr %0, 4" : "=r"(now));
  return now;
}

#define TIME(loop, repeats)                                                      \
  {                                                                              \
    unsigned long start = cycles();                                              \
    loop(TRIPS);                                                                 \
    printf("%s %f\n", #loop, (double)(cycles() - start) / TRIPS / repeats);      \
  }

#ifdef __cplusplus
extern "C"
#endif
void check(void) {
  if (athread_get_id(-1) != 0)
    return;
  TIME(operators, 1) TIME(multiply_add, 1) TIME(root, 1) TIME(integers, 1) TIME(from_memory, 1)
  TIME(blocked_operators, 1) TIME(blocked_calls, 1) TIME(sums_apart, ROWS) TIME(sums_in_turn, ROWS)
#if __SWRUN_GENERATION__ != 1
  TIME(compare, 1) TIME(half_max, 1) TIME(half_sum, 1) TIME(half_extreme, 1) TIME(convert, 1)
  TIME(concatenate, 1) TIME(divide_words, 1)
#endif
}

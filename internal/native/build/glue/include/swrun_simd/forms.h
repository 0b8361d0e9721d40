/* The forms that an operation's definition takes. */

#define SWRUN_INLINE static __inline__ __attribute__((__always_inline__, __artificial__))

/* A call of such a function is priced as that chain of the chip's instructions,
   whatever the host does to get the result. */
#define SWRUN_INSTRUCTION(chain) \
  static __inline__ __attribute__((__noipa__, __const__, __nothrow__, swrun_instruction(chain)))

#define SWRUN_UNPUBLISHED \
  __attribute__((__unavailable__("what this operation does is not published, so swrun cannot run it")))

#define SWRUN_LANES(v) ((int)(sizeof(v) / sizeof((v)[0])))

/* A function's body: the vector whose lane i is `lane`. */
#define SWRUN_EACH(T, lane)                                               \
  {                                                                       \
    swrun_raw_##T r;                                                      \
    int i;                                                                \
    for (i = 0; i < SWRUN_LANES(r); i++) r[i] = (__typeof__(r[0]))(lane); \
    return r;                                                             \
  }

/* simd_NAME, from an expression that comes to one instruction. */
#define SWRUN_OPERATOR1(T, name, value) SWRUN_INLINE T simd_##name(T a) { return value; }
#define SWRUN_OPERATOR2(T, name, value) SWRUN_INLINE T simd_##name(T a, T b) { return value; }
#define SWRUN_OPERATOR3(T, name, value) SWRUN_INLINE T simd_##name(T a, T b, T c) { return value; }

/* NAME, lane by lane from one, two or three vectors, or from a vector and an int. */
#define SWRUN_LANEWISE1(T, name, chain, lane)                                                       \
  SWRUN_INSTRUCTION(chain) swrun_raw_##T swrun_raw_##name(swrun_raw_##T a) SWRUN_EACH(T, lane) \
  SWRUN_INLINE T name(T a) { return swrun_raw_##name(SWRUN_RAW(a)); }
#define SWRUN_LANEWISE2(T, name, chain, lane)                                                                   \
  SWRUN_INSTRUCTION(chain) swrun_raw_##T swrun_raw_##name(swrun_raw_##T a, swrun_raw_##T b) SWRUN_EACH(T, lane) \
  SWRUN_INLINE T name(T a, T b) { return swrun_raw_##name(SWRUN_RAW(a), SWRUN_RAW(b)); }
#define SWRUN_LANEWISE3(T, name, chain, lane) \
  SWRUN_INSTRUCTION(chain) \
  swrun_raw_##T swrun_raw_##name(swrun_raw_##T a, swrun_raw_##T b, swrun_raw_##T c) SWRUN_EACH(T, lane) \
  SWRUN_INLINE T name(T a, T b, T c) { \
    return swrun_raw_##name(SWRUN_RAW(a), SWRUN_RAW(b), SWRUN_RAW(c)); \
  }
#define SWRUN_LANEWISE_BY(T, name, chain, lane)                                                       \
  SWRUN_INSTRUCTION(chain) swrun_raw_##T swrun_raw_##name(swrun_raw_##T a, int n) SWRUN_EACH(T, lane) \
  SWRUN_INLINE T name(T a, int n) { return swrun_raw_##name(SWRUN_RAW(a), n); }

#define SWRUN_INSERT(T, Lane, name)                                                          \
  SWRUN_INSTRUCTION("shuffle") swrun_raw_##T swrun_raw_##name(Lane x, swrun_raw_##T a, int n) { \
    a[n & (SWRUN_LANES(a) - 1)] = x;                                                         \
    return a;                                                                                \
  }                                                                                          \
  SWRUN_INLINE T name(Lane x, T a, int n) { return swrun_raw_##name(x, SWRUN_RAW(a), n); }
#define SWRUN_EXTRACT(T, Lane, name) \
  SWRUN_INLINE Lane name(T a, int n) { return SWRUN_RAW(a)[n & (SWRUN_LANES(SWRUN_RAW(a)) - 1)]; }

/* Inserts and extracts with the lane's number in their names. */
#define SWRUN_INSERT_AT(n, T, Lane, name, any) SWRUN_INLINE T name##n(Lane x, T a) { return any(x, a, n); }
#define SWRUN_EXTRACT_AT(n, T, Lane, name) SWRUN_INLINE Lane name##n(T a) { return SWRUN_RAW(a)[n]; }
#define SWRUN_0_TO_3(form, ...) form(0, __VA_ARGS__) form(1, __VA_ARGS__) form(2, __VA_ARGS__) form(3, __VA_ARGS__)
#define SWRUN_0_TO_7(form, ...)   \
  SWRUN_0_TO_3(form, __VA_ARGS__) \
  form(4, __VA_ARGS__) form(5, __VA_ARGS__) form(6, __VA_ARGS__) form(7, __VA_ARGS__)
#define SWRUN_0_TO_15(form, ...)                                                          \
  SWRUN_0_TO_7(form, __VA_ARGS__)                                                         \
  form(8, __VA_ARGS__) form(9, __VA_ARGS__) form(10, __VA_ARGS__) form(11, __VA_ARGS__)   \
  form(12, __VA_ARGS__) form(13, __VA_ARGS__) form(14, __VA_ARGS__) form(15, __VA_ARGS__)

/* Prints the highest lane first. Only the SW26010pro can print to a file, or print the lanes' bits. */
#define SWRUN_PRINT_TO(T, lane, format, print, fprint)                 \
  static __inline__ void fprint(FILE *file, T a) {                     \
    swrun_raw_##T v = SWRUN_RAW(a);                                    \
    int i = SWRUN_LANES(v);                                            \
    fprintf(file, "[ ");                                               \
    while (i--) fprintf(file, i ? format ", " : format " ]\n", lane);  \
  }                                                                    \
  static __inline__ void print(T a) { fprint(stdout, a); }
#if SWRUN_FIRST_CHIP
#define SWRUN_PRINT(T, Printed, format) SWRUN_PRINT_TO(T, (Printed)v[i], format, simd_print_##T, swrun_fprint_##T)
#else
SWRUN_INLINE unsigned long swrun_bits_of(const void *vector, int lane, int bytes) {
  unsigned long bits = 0;
  __builtin_memcpy(&bits, (const char *)vector + lane * bytes, bytes);
  return bits;
}
#define SWRUN_PRINT(T, Printed, format)                                      \
  SWRUN_PRINT_TO(T, (Printed)v[i], format, simd_print_##T, simd_fprint_##T)  \
  SWRUN_PRINT_TO(T, swrun_bits_of(&v, i, sizeof v[0]), "0x%lx", simd_print_##T##_X, simd_fprint_##T##_X)
#endif

/* In C the types are GCC's own vectors. The plugin and the driver add the
   conversions that the vendor's compiler has and GCC lacks. */

#define SWRUN_TYPE(T, Lane, lanes)                                      \
  typedef Lane T __attribute__((__vector_size__(lanes * sizeof(Lane)))); \
  typedef T swrun_raw_##T __attribute__((swrun_vector(#T)));
#define SWRUN_RAW(v) (v)
#define SWRUN_LANE(v) __typeof__(+(v)[0])
#define SWRUN_IS_DOUBLE(Lane) __builtin_types_compatible_p(Lane, double)
#define SWRUN_FOR_TYPE(name, T) name##_##T
#define SWRUN_ASSERT _Static_assert

/* The type of e if that is a vector, and otherwise doublev4. */
#define SWRUN_LIKE(e) __typeof__(+__builtin_choose_expr(sizeof(e) > sizeof(double), e, *(doublev4 *)0))

/* The vector at p. Unless p points to lanes like v's, it may alias anything. */
#define SWRUN_AT(v, p, alignment) \
  (*__extension__({ \
    typedef __typeof__(+(v)) swrun_own __attribute__((__aligned__(alignment))); \
    typedef __typeof__(+(v)) swrun_any __attribute__((__aligned__(alignment), __may_alias__)); \
    _Generic((p), \
        SWRUN_LANE(v) *: (swrun_own *)(p), \
        const SWRUN_LANE(v) *: (swrun_own *)(p), \
        default: (swrun_any *)(p)); \
  }))

/* Blocks, because programs leave out the semicolon. */
#define simd_load(v, p) { (v) = SWRUN_AT(v, p, sizeof(v)); }
#define simd_loadu(v, p) { (v) = SWRUN_AT(v, p, SWRUN_LEAST_ALIGNMENT(SWRUN_LANE(v))); }
#define simd_store(v, p) { SWRUN_AT(v, p, sizeof(v)) = (v); }
#define simd_storeu(v, p) { SWRUN_AT(v, p, SWRUN_LEAST_ALIGNMENT(SWRUN_LANE(v))) = (v); }

/* A scalar may not fill an int256, but it fills the unsigned type. */
#define simd_loade(v, p)                                                                           \
  {                                                                                                \
    SWRUN_CHECK_LOADE(v)                                                                           \
    typedef SWRUN_LANE(v) swrun_any __attribute__((__may_alias__));                                \
    typedef __typeof__(_Generic((swrun_any)0, long: 0ul, default: (SWRUN_LANE(v))0)) swrun_filled  \
        __attribute__((__vector_size__(sizeof(v))));                                               \
    (v) = (__typeof__(v))(swrun_filled)*(const swrun_any *)(p);                                    \
  }

#define SWRUN_REFUSE(name) extern int simd_##name() SWRUN_UNPUBLISHED;

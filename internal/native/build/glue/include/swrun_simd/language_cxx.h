// In C++ each type is a trivial class around one of GCC's vectors, whose
// constructors are the conversions of the vendor's compiler. No parameter has a
// name like N, which programs define as a macro.

#pragma push_macro("size")
#undef size
#include <initializer_list>
template <class Scalar> constexpr int swrun_length(std::initializer_list<Scalar> given) { return given.size(); }
#pragma pop_macro("size")

#define SWRUN_METHOD inline __attribute__((__always_inline__, __artificial__))

template <class Lane, int Count> struct swrun_raw {
  typedef Lane type __attribute__((__vector_size__(Count * sizeof(Lane))));
};
template <int... Index> struct swrun_lanes {};
template <bool> struct swrun_only_if {};
template <> struct swrun_only_if<true> { typedef int type; };
template <class Lane> constexpr bool swrun_is_real() { return Lane(0.5) != Lane(0); }
template <class Lane> constexpr bool swrun_is_wide() { return sizeof(Lane) == 8 && !swrun_is_real<Lane>(); }
#define SWRUN_IS_DOUBLE(Lane) __is_same(Lane, double)
#define SWRUN_FOR_TYPE(name, T) name
#define SWRUN_ASSERT static_assert

template <class Lane, int Count> struct swrun_vector;
template <class Operand> struct swrun_if_scalar { typedef int type; };
template <class Lane, int Count> struct swrun_if_scalar<swrun_vector<Lane, Count>> {};

// How a vector with lanes of one type becomes one with another. The plugin has the same rules for C.
enum swrun_conversion { SWRUN_NEVER, SWRUN_BY_VALUE, SWRUN_BY_BITS, SWRUN_BY_BITS_IF_CAST };
template <class From, int FromCount, class To, int ToCount> constexpr swrun_conversion swrun_converts() {
  return FromCount == ToCount && swrun_is_real<From>() && swrun_is_real<To>() && sizeof(From) != sizeof(To)
             ? SWRUN_BY_VALUE
         : SWRUN_WIDE_CPE && FromCount == ToCount && swrun_is_real<From>() != swrun_is_real<To>()
             ? (__is_same(From, long) || (__is_same(To, long) && SWRUN_IS_DOUBLE(From)) ? SWRUN_BY_VALUE : SWRUN_NEVER)
         : FromCount * sizeof(From) != ToCount * sizeof(To)                  ? SWRUN_NEVER
         : SWRUN_FIRST_CHIP || swrun_is_real<From>() == swrun_is_real<To>() ? SWRUN_BY_BITS
                                                                             : SWRUN_BY_BITS_IF_CAST;
}

template <class Lane, int Count> struct __attribute__((__may_alias__, __aligned__(Count * sizeof(Lane)))) swrun_vector {
  typedef typename swrun_raw<Lane, Count>::type raw_type;
  typedef raw_type unaligned_type __attribute__((__aligned__(SWRUN_LEAST_ALIGNMENT(Lane))));
  typedef raw_type any_type __attribute__((__may_alias__));
  typedef raw_type any_unaligned_type __attribute__((__aligned__(SWRUN_LEAST_ALIGNMENT(Lane)), __may_alias__));
  typedef Lane any_lane __attribute__((__may_alias__));
  raw_type raw;

  swrun_vector() = default;
  SWRUN_METHOD constexpr swrun_vector(raw_type v) : raw(v) {}

  // A scalar fills the lanes, but the int256 of the SW26010pro is one number.
  static constexpr bool is_one_number = SWRUN_SECOND_MPE && __is_same(Lane, long);
  static SWRUN_METHOD constexpr raw_type extended(Lane low, Lane sign) { return raw_type{low, sign, sign, sign}; }
  template <class Scalar, typename swrun_if_scalar<Scalar>::type = 0, class = decltype(static_cast<Lane>(Scalar()))>
  SWRUN_METHOD constexpr swrun_vector(Scalar x)
      : raw(is_one_number ? extended(Lane(x), Lane(long(x) >> 63))
                          : Lane(x) - raw_type{}) {}
  // Between braces it sets lane 0 alone, as in C.
  template <class Scalar, typename swrun_if_scalar<Scalar>::type = 0, class = decltype(static_cast<Lane>(Scalar()))>
  SWRUN_METHOD constexpr swrun_vector(std::initializer_list<Scalar> given)
      : raw(padded(given.begin(), swrun_length(given), swrun_lanes<__integer_pack(Count)...>())) {}
  template <class Scalar, int... Index>
  static SWRUN_METHOD constexpr raw_type padded(const Scalar *given, int how_many, swrun_lanes<Index...>) {
    return raw_type{Index < how_many ? Lane(given[Index]) : Lane(0)...};
  }
  template <class First, class Second, class... More>
  SWRUN_METHOD constexpr swrun_vector(First a, Second b, More... more)
      : raw(raw_type{Lane(a), Lane(b), Lane(more)...}) {}

#define SWRUN_CONVERSION(how) \
  template <class Other, int OtherCount, \
            typename swrun_only_if<swrun_converts<Other, OtherCount, Lane, Count>() == how>::type = 0> SWRUN_METHOD
  SWRUN_CONVERSION(SWRUN_BY_VALUE)
  swrun_vector(swrun_vector<Other, OtherCount> v) : raw(__builtin_convertvector(v.raw, raw_type)) {}
  SWRUN_CONVERSION(SWRUN_BY_BITS)
  swrun_vector(const volatile swrun_vector<Other, OtherCount> &v) : raw((raw_type)v.raw) {}
  SWRUN_CONVERSION(SWRUN_BY_BITS) swrun_vector(const swrun_vector<Other, OtherCount> &v) : raw((raw_type)v.raw) {}
  SWRUN_CONVERSION(SWRUN_BY_BITS_IF_CAST)
  explicit swrun_vector(const swrun_vector<Other, OtherCount> &v) : raw((raw_type)v.raw) {}
#undef SWRUN_CONVERSION

  // A number takes lane 0.
  template <class Scalar, typename swrun_only_if<!__is_class(Scalar) && !__is_same(Scalar, bool)>::type = 0,
            class = decltype(static_cast<Scalar>(Lane()))>
  SWRUN_METHOD operator Scalar() const { return Scalar(raw[0]); }
  template <class = void> SWRUN_METHOD void operator=(const swrun_vector &v) volatile { raw = v.raw; }

  SWRUN_METHOD Lane &operator[](int i) { return ((Lane *)&raw)[i]; }
  SWRUN_METHOD constexpr Lane operator[](int i) const { return raw[i]; }
  SWRUN_METHOD constexpr swrun_vector operator+() const { return raw; }
  SWRUN_METHOD constexpr swrun_vector operator-() const { return -raw; }
  SWRUN_METHOD constexpr swrun_vector operator~() const { return ~raw; }

  template <class Scalar> static SWRUN_METHOD constexpr swrun_vector beside(Scalar x) {
    static_assert(!is_one_number || !sizeof x, "whether a scalar beside an int256 fills its lanes is not published; "
                                               "cast it to int256, or use simd_set_int256");
    return x;
  }
#define SWRUN_FOR_NUMBERS(lanewise) \
  template <class Scalar, typename swrun_only_if<lanewise && !__is_class(Scalar)>::type = 0, \
            class = decltype(Scalar() * 1)>
#define SWRUN_OPERATOR(op, lanewise) \
  friend SWRUN_METHOD constexpr swrun_vector operator op(swrun_vector a, swrun_vector b) { return a.raw op b.raw; } \
  template <class Other> \
  friend SWRUN_METHOD swrun_vector<decltype(Lane() + Other()), Count> \
  operator op(swrun_vector a, swrun_vector<Other, Count> b) { \
    typedef swrun_vector<decltype(Lane() + Other()), Count> wider; \
    return wider(a) op wider(b); \
  } \
  SWRUN_FOR_NUMBERS(lanewise) \
  friend SWRUN_METHOD constexpr swrun_vector operator op(swrun_vector a, Scalar b) { return a op beside(b); } \
  SWRUN_FOR_NUMBERS(lanewise) \
  friend SWRUN_METHOD constexpr swrun_vector operator op(Scalar a, swrun_vector b) { return beside(a) op b; } \
  template <class Operand> SWRUN_METHOD swrun_vector &operator op##=(Operand b) { \
    return *this = swrun_vector(*this op b); \
  }
  SWRUN_OPERATOR(+, true) SWRUN_OPERATOR(-, true) SWRUN_OPERATOR(*, true) SWRUN_OPERATOR(/, true)
  SWRUN_OPERATOR(%, true) SWRUN_OPERATOR(&, true) SWRUN_OPERATOR(|, true) SWRUN_OPERATOR(^, true)
  SWRUN_OPERATOR(<<, !swrun_is_wide<Lane>()) SWRUN_OPERATOR(>>, !swrun_is_wide<Lane>())
#undef SWRUN_FOR_NUMBERS
#undef SWRUN_OPERATOR

#define SWRUN_COMPARE(op, known, value) \
  friend SWRUN_METHOD swrun_vector operator op(swrun_vector a, swrun_vector b) { \
    static_assert(known && !swrun_is_wide<Lane>(), \
                  "only ==, <= and < are published for vectors, and none of them for an int256 or int512"); \
    return value; \
  }
  SWRUN_COMPARE(==, true, swrun_equal(a, b))
  SWRUN_COMPARE(<=, true, swrun_at_most(a, b))
  SWRUN_COMPARE(<, true, swrun_less(a, b))
  SWRUN_COMPARE(!=, !Count, a + b) SWRUN_COMPARE(>=, !Count, a + b) SWRUN_COMPARE(>, !Count, a + b)
#undef SWRUN_COMPARE
};

// An int256 shifts as one number.
#define SWRUN_SHIFT(op, shift, known)                                                                             \
  template <class Lane, int Count, class Bits, typename swrun_only_if<swrun_is_wide<Lane>()>::type = 0>           \
  SWRUN_METHOD swrun_vector<Lane, Count> operator op(swrun_vector<Lane, Count> v, Bits bits) {                    \
    static_assert(Count == 4, "no shift operator is published for an int512; use simd_sllx or simd_srlx");       \
    static_assert(known, ">> is published only for a uint256; cast to that, or use simd_srlow");                  \
    return shift(v, bits);                                                                                        \
  }
SWRUN_SHIFT(<<, swrun_shift_left, true)
SWRUN_SHIFT(>>, swrun_shift_right, (!swrun_vector<Lane, Count>::is_one_number))
#undef SWRUN_SHIFT

#define SWRUN_TYPE(Name, Lane, lanes)    \
  typedef swrun_vector<Lane, lanes> Name; \
  typedef Name::raw_type swrun_raw_##Name;
#define SWRUN_RAW(v) (v).raw

// The type of e if that is a vector, and otherwise doublev4.
template <class Lane, int Count> swrun_vector<Lane, Count> swrun_like(const volatile swrun_vector<Lane, Count> &);
template <class Lane, int Count> swrun_vector<Lane, Count> swrun_like(const swrun_vector<Lane, Count> &);
swrun_vector<double, 4> swrun_like(double);
#define SWRUN_LIKE(e) decltype(swrun_like(e))

// Unless a pointer is to lanes like the vector's, the access may alias anything.
#define SWRUN_ACCESS(load, store, Pointee, View) \
  template <class Lane, int Count> \
  SWRUN_METHOD swrun_vector<Lane, Count> load(swrun_vector<Lane, Count> *, const Pointee *p) { \
    return *(const typename swrun_vector<Lane, Count>::View *)p; \
  } \
  template <class Lane, int Count> SWRUN_METHOD void store(swrun_vector<Lane, Count> v, const Pointee *p) { \
    *(typename swrun_vector<Lane, Count>::View *)p = v.raw; \
  }
SWRUN_ACCESS(swrun_load, swrun_store, Lane, raw_type)
SWRUN_ACCESS(swrun_load, swrun_store, volatile void, any_type)
SWRUN_ACCESS(swrun_loadu, swrun_storeu, Lane, unaligned_type)
SWRUN_ACCESS(swrun_loadu, swrun_storeu, volatile void, any_unaligned_type)
#undef SWRUN_ACCESS

template <class Vector> SWRUN_METHOD Vector swrun_loade(const volatile void *p) {
  return *(const typename Vector::any_lane *)p - typename Vector::raw_type{};
}

// Blocks, because programs leave out the semicolon.
#define simd_load(v, p) { (v) = swrun_load((SWRUN_LIKE(v) *)0, p); }
#define simd_loadu(v, p) { (v) = swrun_loadu((SWRUN_LIKE(v) *)0, p); }
#define simd_store(v, p) { swrun_store(v, p); }
#define simd_storeu(v, p) { swrun_storeu(v, p); }
#define simd_loade(v, p) { SWRUN_CHECK_LOADE(v) (v) = swrun_loade<SWRUN_LIKE(v)>(p); }

#define SWRUN_REFUSE(name) extern int simd_##name(...) SWRUN_UNPUBLISHED;

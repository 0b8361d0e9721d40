// In C++ each type is a trivial class around one of GCC's vectors, whose
// constructors are the conversions of the vendor's compiler. No parameter has a
// name like N, which programs define as a macro.

#define SWRUN_METHOD inline __attribute__((__always_inline__, __artificial__))

template <class Lane, int Count> struct swrun_raw {
  typedef Lane type __attribute__((__vector_size__(Count * sizeof(Lane))));
};
template <bool> struct swrun_only_if {};
template <> struct swrun_only_if<true> { typedef int type; };
template <class Lane> constexpr bool swrun_is_real() { return Lane(0.5) != Lane(0); }

template <class Lane, int Count> struct __attribute__((__may_alias__, __aligned__(Count * sizeof(Lane)))) swrun_vector {
  typedef typename swrun_raw<Lane, Count>::type raw_type;
  typedef raw_type unaligned_type __attribute__((__aligned__(1)));
  typedef raw_type any_type __attribute__((__may_alias__));
  typedef raw_type any_unaligned_type __attribute__((__aligned__(1), __may_alias__));
  typedef Lane any_lane __attribute__((__may_alias__));
  raw_type raw;

  swrun_vector() = default;
  SWRUN_METHOD constexpr swrun_vector(raw_type v) : raw(v) {}
  template <class Scalar, class = decltype(static_cast<Lane>(Scalar()))>
  SWRUN_METHOD constexpr swrun_vector(Scalar all) : raw(Lane(all) - raw_type{}) {}
  template <class First, class Second, class... More>
  SWRUN_METHOD constexpr swrun_vector(First a, Second b, More... more)
      : raw(raw_type{Lane(a), Lane(b), Lane(more)...}) {}

  // Floats and doubles convert by value. Anything else of the same size keeps its bits.
  template <class Other, typename swrun_only_if<swrun_is_real<Lane>() && swrun_is_real<Other>() &&
                                                sizeof(Other) != sizeof(Lane)>::type = 0>
  SWRUN_METHOD swrun_vector(swrun_vector<Other, Count> v) : raw(__builtin_convertvector(v.raw, raw_type)) {}
  template <class Other, int OtherCount,
            typename swrun_only_if<OtherCount * sizeof(Other) == Count * sizeof(Lane)>::type = 0>
  SWRUN_METHOD swrun_vector(const volatile swrun_vector<Other, OtherCount> &v) : raw((raw_type)v.raw) {}
  template <class Other, int OtherCount,
            typename swrun_only_if<OtherCount * sizeof(Other) == Count * sizeof(Lane)>::type = 0>
  SWRUN_METHOD swrun_vector(const swrun_vector<Other, OtherCount> &v) : raw((raw_type)v.raw) {}
  template <class = void> SWRUN_METHOD void operator=(const swrun_vector &v) volatile { raw = v.raw; }

  SWRUN_METHOD Lane &operator[](int i) { return ((Lane *)&raw)[i]; }
  SWRUN_METHOD Lane operator[](int i) const { return raw[i]; }
  SWRUN_METHOD swrun_vector operator+() const { return raw; }
  SWRUN_METHOD swrun_vector operator-() const { return -raw; }
  SWRUN_METHOD swrun_vector operator~() const { return ~raw; }

#define SWRUN_OPERATOR(op) \
  friend SWRUN_METHOD swrun_vector operator op(swrun_vector a, swrun_vector b) { return a.raw op b.raw; } \
  template <class Other> \
  friend SWRUN_METHOD swrun_vector<decltype(Lane() + Other()), Count> \
  operator op(swrun_vector a, swrun_vector<Other, Count> b) { \
    typedef swrun_vector<decltype(Lane() + Other()), Count> wider; \
    return wider(a) op wider(b); \
  } \
  template <class Operand> SWRUN_METHOD swrun_vector &operator op##=(Operand b) { \
    return *this = swrun_vector(*this op b); \
  }
  SWRUN_OPERATOR(+) SWRUN_OPERATOR(-) SWRUN_OPERATOR(*) SWRUN_OPERATOR(/) SWRUN_OPERATOR(%)
  SWRUN_OPERATOR(&) SWRUN_OPERATOR(|) SWRUN_OPERATOR(^) SWRUN_OPERATOR(<<) SWRUN_OPERATOR(>>)
#undef SWRUN_OPERATOR
};

// An int256 or int512 shifts as one number.
#define SWRUN_SHIFT(op, shift)                                                                          \
  template <class Lane, int Count, typename swrun_only_if<sizeof(Lane) == 8 && !swrun_is_real<Lane>()>::type = 0> \
  SWRUN_METHOD swrun_vector<Lane, Count> operator op(swrun_vector<Lane, Count> v, long bits) { return shift(v, bits); }
SWRUN_SHIFT(<<, swrun_shift_left)
SWRUN_SHIFT(>>, swrun_shift_right)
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
  return *(const typename Vector::any_lane *)p;
}

// Blocks, because programs leave out the semicolon.
#define simd_load(v, p) { (v) = swrun_load((SWRUN_LIKE(v) *)0, p); }
#define simd_loadu(v, p) { (v) = swrun_loadu((SWRUN_LIKE(v) *)0, p); }
#define simd_store(v, p) { swrun_store(v, p); }
#define simd_storeu(v, p) { swrun_storeu(v, p); }
#define simd_loade(v, p) { (v) = swrun_loade<SWRUN_LIKE(v)>(p); }

#define SWRUN_REFUSE(name) extern int simd_##name(...) SWRUN_UNPUBLISHED;

! Checks vectors against array arithmetic.
  VECTOR :: va, vb, vc, v, row(3), start = 2.5
  real(KIND), align(64) :: a(LANES), b(LANES), c(LANES), both(2 * LANES)
  real(KIND) :: x
  integer :: i
  a = [(1.5 * i - 3 * one, i = 1, LANES)]
  b = [(4 - i * one + 0.5 * mod(i, 2), i = 1, LANES)]
  b(4) = a(4)
  c = a * a + 1
  both = [a, b]
  call simd_load(va, a); call simd_load(vb, b(1))
  call simd_loadu(vc, c)
#define EXPECT(vector, lanes) call expect(vector, real(lanes, KIND), __LINE__)
#define TRUTH(mask) merge(1, 0, mask)
  EXPECT(start, 0 * a + 2.5)
  EXPECT(-va * vb + 2 / vc - 0.5d0, -a * b + 2 / c - real(0.5d0, KIND))
  EXPECT(S(simd_vsub)(S(simd_vadd)(va, vb), S(simd_vdiv)(va, vc)), a + b - a / c)
  EXPECT(S(simd_vma)(va, vb, vc) + 2 * S(simd_vms)(va, vb, vc), 3 * a * b - c)
  EXPECT(S(simd_vnma)(va, vb, vc) + 2 * S(simd_vnms)(va, vb, vc), -3 * a * b - c)
  EXPECT(S(simd_vsqrt)(vc), sqrt(c))
  EXPECT((va == vb) + 2 * (va < vb) + 4 * (va >= 0.0), TRUTH(a == b) + 2 * TRUTH(a < b) + 4 * TRUTH(a >= 0))
  EXPECT((va .ne. vb) + 2 * (va <= vb) + 4 * S(simd_vfcmpgt)(va, vb), TRUTH(a /= b) + 2 * TRUTH(a <= b) + 4 * TRUTH(a > b))
  EXPECT(S(simd_vfselle)(va, vb, vc), merge(b, c, a <= 0))
  EXPECT(S(simd_vcpys)(va, vc) + S(simd_smax)(va, vb) - S(simd_smin)(va, vc), sign(c, a) + max(a, b) - min(a, c))
  EXPECT(S(simd_vinsf)(S(simd_vextf)(vb, 2), va, 0), (/b(3), a(2:)/))
  EXPECT(S(simd_vcpyf)(S(simd_reduc_plus)(va) + S(simd_reduc_smax)(vb)), 0 * a + sum(a) + maxval(b))
  EXPECT(S(simd_vcon)(va, vb, loc(a(4))), both(4:LANES + 3))
  call simd_loadu(v, both(2))
  EXPECT(v, both(2:LANES + 1))
  call simd_load_u(v, both(LANES + 2))
  EXPECT(v, b)
#if LANES == 4
  call simd_loade(v, b(3))
#else
  v = b(3)
#endif
  row = one
  row(2) = v
  row = row * va
  x = 3
  x = x * vb
  EXPECT(row(1) + row(2) + x, a + b(3) * a + 3 * b(1))
  call simd_storeu(vc, both(2))
#if LANES == 4
  EXPECT(vc, both(1:4))
  EXPECT(S(simd_vsll)1(vb) + S(simd_vsrl)2(va), eoshift(b, -1) + eoshift(a, 2))
#else
  EXPECT(vc, both(2:9))
  EXPECT(S(simd_vrsqrt)(vc) + S(simd_vfrec)(vc), 1 / sqrt(c) + 1 / c)
#endif
contains
  subroutine expect(got, want, line)
    VECTOR, intent(in) :: got
    real(KIND), intent(in) :: want(LANES)
    integer, intent(in) :: line
    real(KIND), align(64) :: lanes(LANES)
    call simd_store(got, lanes)
    if (any(lanes /= want)) print *, 'wrong at line', line, ' with kind', kind(want)
    checks = checks + 1
  end subroutine
#undef KIND
#undef VECTOR
#undef S

#define LANES 8
#define TEXT(x) x

subroutine floats(one, checks)
  integer :: one, checks
#define KIND 4
#define VECTOR v8real(kind=4)
#define S(name) TEXT(name)s
#include "operations.inc"
end subroutine

subroutine doubles(one, checks)
  integer :: one, checks
#define KIND 8
#define VECTOR v8real(kind=8)
#define S(name) TEXT(name)d
#include "operations.inc"
end subroutine

module sums
  implicit none
  type :: tagged
    integer :: tag
    v8real(kind=8) :: v
  end type
contains
  ! Each trip waits for one multiply-add.
  v8real(8) function horner(x, factors, n)
    integer, intent(in) :: n
    v8real(8), intent(in) :: x, factors(n)
    integer :: i
    horner = 0
    do i = 1, n
      horner = horner * x + factors(i)
    end do
  end function
end module

subroutine check()
  use sums
  implicit none
  integer, parameter :: trips = 1000
  integer(1), external :: athread_get_tid
  integer(8), external :: athread_stime_cycle
  integer(8), align(64) :: selector(8)
  integer(8) :: start
  integer :: checks, word
  type(tagged) :: t
  v8real(kind=8) :: factors(trips), v
  v8real(kind=4) :: f
  common /local_factors/ factors
  !$omp threadprivate(/local_factors/)
  if (athread_get_tid() /= 0) return
  checks = 0
  call floats(1, checks)
  call doubles(1, checks)
  selector = 0
  do word = 0, 11 ! the first six lanes are 1, 0, 1, 0, 1, 0 of the second vector, and the last two lane 0 of the first
    selector(1) = ior(selector(1), ishft(int(16 + mod(word + 2, 4), 8), 5 * word))
  end do
  selector(2) = ishft(1_8, 1) + ishft(1_8, 11)
  f = (1., 2., 3., 4., 5., 6., 7., 8.)
  t%v = simd_vshfs(f, 10 * f, loc(selector))
  print '(a, i3, 8f5.0)', 'CPE', checks, t%v
  factors = t%v
  v = 1 + 0 * t%v
  start = athread_stime_cycle()
  v = horner(v, factors, trips)
  start = athread_stime_cycle() - start
  print '(i0, f8.0)', start / trips, simd_vextfd(v, 0)
end subroutine

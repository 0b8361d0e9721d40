subroutine in_fortran()
  real(8) :: a(8, 64)
  a = 1
  !$omp target parallel do
  do i = 1, 64
    call twice(a(1, i))
  end do
  if (sum(a) /= 2 * 8 * 64) stop 1
end subroutine

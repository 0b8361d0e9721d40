! Two regions a step on a grid so small that each takes the host a microsecond.
program short_regions
  implicit none
  integer, parameter :: steps = 100000
  integer :: i, j, step
  real(8) :: a(0:41, 0:81), b(0:41, 0:81)
  a = 0
  b = 0
  a(20, 40) = 1
  do step = 1, steps
    !$omp target parallel do
    do j = 1, 80
      do i = 1, 40
        b(i, j) = 0.2d0*(a(i, j) + a(i - 1, j) + a(i + 1, j) + a(i, j - 1) + a(i, j + 1))
      end do
    end do
    !$omp target parallel do
    do j = 1, 80
      do i = 1, 40
        a(i, j) = b(i, j) + 1d-3
      end do
    end do
  end do
  print '(es20.12)', sum(a)
end program

! The sums of a conjugate-gradient step: two dot products and a largest value.
program reduction
  implicit none
  integer, parameter :: n = 4000000, steps = 40
  real(8), allocatable :: x(:), y(:)
  real(8) :: xy, yy, largest, total
  integer :: i, step

  allocate(x(n), y(n))
  do i = 1, n
    x(i) = mod(i, 13) - 6
    y(i) = mod(i, 17) - 8
  end do
  total = 0
  do step = 1, steps
    xy = 0
    yy = 0
    largest = 0
    !$omp target parallel do reduction(+:xy, yy) reduction(max:largest)
    do i = 1, n
      xy = xy + x(i)*y(i)
      yy = yy + y(i)**2
      largest = max(largest, abs(x(i)))
    end do
    x(step) = x(step) + 1
    total = total + xy/yy + largest
  end do
  print '(es20.12)', total
end program

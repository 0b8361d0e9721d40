! A dense matrix product, a column at a time.
program product
  implicit none
  integer :: n, i, j, k
  real(8), allocatable :: a(:, :), b(:, :), c(:, :)

  n = 700 + command_argument_count()
  allocate(a(n, n), b(n, n), c(n, n))
  do j = 1, n
    do i = 1, n
      a(i, j) = mod(i + 2*j, 7) - 3
      b(i, j) = mod(3*i + j, 5) - 2
    end do
  end do

  !$omp target parallel do private(i, k)
  do j = 1, n
    c(:, j) = 0
    do k = 1, n
      do i = 1, n
        c(i, j) = c(i, j) + a(i, k)*b(k, j)
      end do
    end do
  end do
  print '(es20.12)', sum(c**2)
end program

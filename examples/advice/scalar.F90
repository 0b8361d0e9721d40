! A long formula on one lane of eight. -DFOLLOWED puts it on vectors.
program density
  implicit none
  integer, parameter :: nx = 512, ny = 256
  real(8), save :: t(nx, ny), rho(nx, ny)
  real(8) :: x
  integer :: step, i, j
  t = 12
  do step = 1, 3
    !$omp target teams distribute parallel do private(x, i)
    do j = 1, ny
#ifdef FOLLOWED
      !$omp simd private(x)
#endif
      do i = 1, nx
        x = t(i, j) + step
        rho(i, j) = (999.8d0 + x * (6.8d-2 - x * (9.1d-3 - x * 1d-4))) / (1 + x * 1d-5) + sqrt(x) / (x + 3) + 1 / sqrt(x + 1)
      end do
    end do
  end do
  print '(a, f10.4)', 'density ', rho(5, 5)
end program

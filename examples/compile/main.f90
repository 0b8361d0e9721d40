program main
  use column
  implicit none
  integer, parameter :: levels = 64, cells = 8192
  real(8), allocatable :: mass(:, :), pressure(:)
  integer :: c

  allocate(mass(levels, cells), source=160d0)
  allocate(pressure(cells))

  !$omp target parallel do
  do c = 1, cells
    pressure(c) = bottom_pressure(mass(:, c))
  end do

  if (any(abs(pressure - gravity*levels*160) > 1d-6)) error stop 'wrong pressure'
  print '(a)', 'ok'
end program

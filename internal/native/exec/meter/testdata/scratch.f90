! Each region leaves one piece of scratch out of its private clause.
program scratch
  implicit none
  type :: state
    real(8), allocatable :: work(:)
  end type
  integer, parameter :: levels = 40, cells = 256
  type(state) :: air
  real(8) :: a(levels, cells), column(levels), shifted(levels, 2), flux
  integer :: c, k, by(2)

  allocate(air%work(levels))
  a = 1
  by = [1, 2]
  !$omp target parallel do private(k)
  do c = 1, cells
    do k = 1, levels
      flux = 2*a(k, c) ! scalar
      a(k, c) = flux + flux**2
    end do
  end do

  !$omp target parallel do
  do c = 1, cells
    column = sqrt(a(:, c)) ! array
    a(:, c) = column(levels:1:-1)
  end do

  !$omp target parallel do
  do c = 1, cells
    air%work(:) = a(:, c) + 1 ! component
  end do

  !$omp target parallel do
  do c = 1, cells, 2
    shifted = cshift(a(:, c:c + 1), by) ! library
  end do
  print *, sum(a), sum(shifted)
end program

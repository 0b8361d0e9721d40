! A halo of one cell puts every row off its block. -DFOLLOWED pads the rows.
program halos
  use omnicopy_mod
  use iso_c_binding
  implicit none
#ifdef FOLLOWED
  integer, parameter :: halo = 16
#else
  integer, parameter :: halo = 1
#endif
  integer, parameter :: nx = 32, ny = 8192, pitch = nx + 2 * halo
  real(8), target, save :: storage(pitch * ny + 16)
  real(8) :: row(nx)
  integer :: first, step, j, i
  first = 1 + int(modulo(-transfer(c_loc(storage), 0_c_intptr_t), 128_c_intptr_t)) / 8 + halo
  do step = 1, 3
    !$omp target teams distribute parallel do private(row, i)
    do j = 0, ny - 1
      !$omp simd
      do i = 1, nx
        row(i) = step * 0.5d0
      end do
      call omnicopy(storage(first + j * pitch:first + j * pitch + nx - 1), row)
    end do
  end do
  print '(a, f6.2)', 'field ', storage(first + 5)
end program

! A small ocean with no directives. -DFOLLOWED ports the nests that swrun advise names.
module ocean
  implicit none
  integer, parameter :: nx = 130, ny = 130, nz = 10
  real(8) :: heat(nx, ny, nz), next(nx, ny, nz), density(nx, ny, nz), sunlight(nz)
contains
  subroutine warm_surface(step)
    integer, intent(in) :: step
    integer :: k
    do k = 1, size(sunlight) - mod(step, 2)
      sunlight(k) = sunlight(k) + 1d-3 * step / k
    end do
  end subroutine

  subroutine diffuse()
    integer :: i, j, k
#ifdef FOLLOWED
    !$omp target teams distribute parallel do collapse(2)
#endif
    do k = 1, nz
      do j = 2, ny - 1
        do i = 2, nx - 1
          next(i, j, k) = sunlight(k) + 0.2d0 * (heat(i, j, k) + heat(i - 1, j, k) + heat(i + 1, j, k) &
                                                 + heat(i, j - 1, k) + heat(i, j + 1, k))
        end do
      end do
    end do
  end subroutine

  subroutine equation_of_state()
    integer :: i, j, k
#ifdef FOLLOWED
    !$omp target teams distribute parallel do collapse(2)
#endif
    do j = 1, ny
      do k = 1, nz
        do i = 1, nx
          heat(i, j, k) = next(i, j, k)
          density(i, j, k) = 1025 * exp(-2d-4 * next(i, j, k)) / (1 - 4.5d-6 * k) + sqrt(next(i, j, k))
        end do
      end do
    end do
  end subroutine
end module

program basin
  use ocean
  implicit none
  integer :: step
  do step = 1, 12
    call warm_surface(step)
    call diffuse()
    call equation_of_state()
  end do
  print '(a, f10.4)', 'density ', density(60, 60, 5)
end program

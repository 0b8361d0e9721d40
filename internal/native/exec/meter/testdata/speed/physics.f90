! Column physics: condensation and falling rain, with exp and powers at each level.
module rain
  implicit none
  integer, parameter :: levels = 32
contains
  subroutine column(t, p, vapour, water)
    !$omp declare target
    real(8), intent(in) :: p(levels)
    real(8), intent(inout) :: t(levels), vapour(levels), water(levels)
    real(8) :: fall(levels + 1), saturated, condensed
    integer :: k
    do k = 1, levels
      saturated = 380/p(k)*exp(17.27d0*(t(k) - 273)/(t(k) - 36))
      condensed = max((vapour(k) - saturated)/(1 + saturated*1d7/(t(k) - 36)**2), -water(k))
      vapour(k) = vapour(k) - condensed
      water(k) = water(k) + condensed
      t(k) = t(k) + 2490*condensed
      fall(k) = 0.2d0*water(k)*(1d-6 + water(k))**0.1364d0
    end do
    fall(levels + 1) = 0
    do k = 1, levels
      water(k) = water(k) + fall(k + 1) - fall(k)
    end do
  end subroutine
end module

program physics
  use rain
  implicit none
  integer, parameter :: columns = 20000, steps = 15
  real(8), allocatable, dimension(:, :) :: t, p, vapour, water
  integer :: c, k, step

  allocate(t(levels, columns), p(levels, columns), vapour(levels, columns), water(levels, columns))
  do c = 1, columns
    do k = 1, levels
      t(k, c) = 300 - 2*k + mod(c, 11)
      p(k, c) = 1d5 - 2500*k
      vapour(k, c) = 0.03d0 - 0.0008d0*k
      water(k, c) = 0
    end do
  end do
  do step = 1, steps
    !$omp target parallel do
    do c = 1, columns
      call column(t(:, c), p(:, c), vapour(:, c), water(:, c))
    end do
  end do
  print '(es20.12)', sum(water)
end program

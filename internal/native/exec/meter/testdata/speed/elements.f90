! Spectral elements: derivatives on 4 x 4 points, so every inner loop is very short.
module spectral
  implicit none
  integer, parameter :: np = 4, levels = 30
  type :: element
    real(8) :: q(np, np, levels), u(np, np, 2, levels), metric(np, np)
  end type
contains
  subroutine divergence(d, flux, metric, div)
    !$omp declare target
    real(8), intent(in) :: d(np, np), flux(np, np, 2), metric(np, np)
    real(8), intent(out) :: div(np, np)
    real(8) :: along, across
    integer :: i, j, l
    do j = 1, np
      do i = 1, np
        along = 0
        across = 0
        do l = 1, np
          along = along + d(l, i)*flux(l, j, 1)
          across = across + d(l, j)*flux(i, l, 2)
        end do
        div(i, j) = (along + across)*metric(i, j)
      end do
    end do
  end subroutine
end module

program elements
  use spectral
  implicit none
  integer, parameter :: count = 1536, steps = 50
  type(element), allocatable :: mesh(:)
  real(8) :: d(np, np), flux(np, np, 2), div(np, np)
  integer :: e, k, step

  allocate(mesh(count))
  d = reshape([(0.1d0*mod(3*k, 7) - 0.3d0, k = 1, np*np)], [np, np])
  do e = 1, count
    mesh(e)%q = 1 + mod(e, 5)
    mesh(e)%u = 0.1d0*mod(e, 9)
    mesh(e)%metric = 0.01d0
  end do
  do step = 1, steps
    !$omp target parallel do private(k, flux, div)
    do e = 1, count
      do k = 1, levels
        flux(:, :, 1) = mesh(e)%u(:, :, 1, k)*mesh(e)%q(:, :, k)
        flux(:, :, 2) = mesh(e)%u(:, :, 2, k)*mesh(e)%q(:, :, k)
        call divergence(d, flux, mesh(e)%metric, div)
        mesh(e)%q(:, :, k) = mesh(e)%q(:, :, k) - div
      end do
    end do
  end do
  print '(es20.12)', sum([(sum(mesh(e)%q), e = 1, count)])
end program

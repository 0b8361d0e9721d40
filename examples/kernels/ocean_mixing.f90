! The cesm workload's ocean_mixing: implicit vertical diffusion of heat and salt.
! Both share one tridiagonal matrix, which is swept for a block of columns at once.
program mixing
  implicit none
  integer, parameter :: width = 64, layers = 30, blocks = 128, steps = 2
  real(8), parameter :: pi = acos(-1d0), thickness = 50, kappa = 0.1d0, step_length = 1125, flux = 1d-4
  real(8), allocatable, dimension(:, :, :) :: temp, salt, diffusivity
  real(8), allocatable :: heating(:, :), salting(:, :), dz(:)
  real(8) :: mode(layers), decay
  integer :: k, step

  allocate(temp(width, layers, blocks), salt(width, layers, blocks), diffusivity(width, layers, blocks))
  allocate(heating(width, blocks), salting(width, blocks), dz(layers))
  mode = [(cos(pi*(k - 0.5d0)/layers), k = 1, layers)]
  do k = 1, layers
    temp(:, k, :) = 10 + mode(k)
    diffusivity(:, k, :) = merge(kappa, 0d0, k < layers)
  end do
  salt = 35
  heating = 0
  salting = flux
  dz = thickness
  do step = 1, steps
    call ocean_mixing(temp, salt, diffusivity, heating, salting, dz, step_length)
  end do

  ! A cosine shrinks by a known factor, and a column keeps all the salt that it is given.
  decay = 1/(1 + 4*kappa*step_length/thickness**2*sin(pi/(2*layers))**2)
  do k = 1, layers
    if (any(abs(temp(:, k, :) - 10 - decay**steps*mode(k)) > 1d-12)) error stop 'heat diffused at the wrong rate'
  end do
  if (any(abs(thickness*sum(salt - 35, dim=2) - steps*step_length*flux) > 1d-9)) error stop 'salt is not conserved'
  print '(a)', 'ok'

contains
  subroutine ocean_mixing(temp, salt, diffusivity, heating, salting, dz, dt)
    real(8), intent(inout), dimension(width, layers, blocks) :: temp, salt
    real(8), intent(in) :: diffusivity(width, layers, blocks), heating(width, blocks), salting(width, blocks), dz(layers)
    real(8), value :: dt
    ! On the way down, all that a layer knows of those above is that it will get
    ! heat_in, less drag times its own new temperature.
    real(8) :: drag(width), heat_in(width), salt_in(width), follows(width, layers)
    real(8) :: h, per_gap, link, per_pivot, t, s
    integer :: b, i, k

    !$omp target parallel do private(i, k, drag, heat_in, salt_in, follows, h, per_gap, link, per_pivot, t, s) firstprivate(dt)
    do b = 1, blocks
      do i = 1, width
        drag(i) = 0
        heat_in(i) = dt*heating(i, b)
        salt_in(i) = dt*salting(i, b)
      end do
      do k = 1, layers
        h = dz(k)
        per_gap = 2*dt/(h + dz(min(k + 1, layers)))
        do i = 1, width
          link = diffusivity(i, k, b)*per_gap
          per_pivot = 1/(h + drag(i) + link)
          follows(i, k) = link*per_pivot
          t = (h*temp(i, k, b) + heat_in(i))*per_pivot
          s = (h*salt(i, k, b) + salt_in(i))*per_pivot
          temp(i, k, b) = t
          salt(i, k, b) = s
          drag(i) = (h + drag(i))*follows(i, k)
          heat_in(i) = link*t
          salt_in(i) = link*s
        end do
      end do
      do k = layers - 1, 1, -1
        do i = 1, width
          temp(i, k, b) = temp(i, k, b) + follows(i, k)*temp(i, k + 1, b)
          salt(i, k, b) = salt(i, k, b) + follows(i, k)*salt(i, k + 1, b)
        end do
      end do
    end do
  end subroutine
end program

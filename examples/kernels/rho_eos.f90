! The roms workload's rho_eos: density and stratification, by the equation of
! state of Jackett and McDougall (1995, J. Atmos. Oceanic Technol. 12, 381-389).
module seawater
  implicit none
  real(8), parameter :: gravity = 9.81d0, rho0 = 1025
  ! Its secant bulk modulus in bars is k0 - k1 z + k2 z**2.
  type :: parcel
    real(8) :: surface, k0, k1, k2
  end type
end module

program ocean_density
  use seawater
  implicit none
  ! Rows are padded to whole 128 B blocks, as in the workload.
  integer, parameter :: nx = 96, ny = 64, nz = 12, pitch = nx + 16, steps = 4
  real(8), allocatable, dimension(:, :, :) :: temp, salt, z, rho, n2
  integer :: k, step

  allocate(temp(pitch, -1:ny + 2, nz), salt(pitch, -1:ny + 2, nz), z(pitch, -1:ny + 2, nz))
  allocate(rho(pitch, -1:ny + 2, nz), n2(pitch, -1:ny + 2, nz))
  do k = 1, nz
    temp(:, :, k) = 2 + k
    salt(:, :, k) = 35.5d0
    z(:, :, k) = -5000 + 400*(k - 1)
  end do
  do step = 1, steps
    call rho_eos(temp, salt, z, rho, n2)
  end do

  ! The published value at 3 C, 35.5 psu and 5000 m; and warm water on cold is stable.
  if (any(abs(rho(:nx, 1:ny, 1) + rho0 - 1050.3639165364d0) > 1d-9)) error stop 'wrong density'
  if (any(n2(:nx, 1:ny, 2:) <= 0)) error stop 'wrong stratification'
  print '(a)', 'ok'

contains
  subroutine rho_eos(temp, salt, z, rho, n2)
    real(8), intent(in), dimension(pitch, -1:ny + 2, nz) :: temp, salt, z
    real(8), intent(out), dimension(pitch, -1:ny + 2, nz) :: rho, n2
    real(8), dimension(nx) :: surface, k0, k1, k2, z_below
    real(8) :: t, s, root, height, between
    type(parcel) :: here, below
    integer :: i, j, k

    !$omp target parallel do private(i, k, t, s, root, height, between, here, below, surface, k0, k1, k2, z_below)
    do j = 1, ny
      do k = 1, nz
        do i = 1, nx
          t = max(temp(i, j, k), -2d0)
          s = max(salt(i, j, k), 0d0)
          root = sqrt(s)
          here%surface = 9.99842594d2 + t*(6.793952d-2 + t*(-9.095290d-3 + t*(1.001685d-4 + t*(-1.120083d-6 + t*6.536332d-9)))) &
            + s*(8.24493d-1 + t*(-4.08990d-3 + t*(7.64380d-5 + t*(-8.24670d-7 + t*5.38750d-9))) &
            + root*(-5.72466d-3 + t*(1.02270d-4 - t*1.65460d-6)) + s*4.8314d-4)
          here%k0 = 1.909256d4 + t*(2.098925d2 + t*(-3.041638d0 + t*(-1.852732d-3 - t*1.361629d-5))) &
            + s*(1.044077d2 + t*(-6.500517d0 + t*(1.553190d-1 + t*2.326469d-4)) &
            + root*(-5.587545d0 + t*(7.390729d-1 - t*1.909078d-2)))
          here%k1 = 4.721788d-1 + t*(1.028859d-2 + t*(-2.512549d-4 - t*5.939910d-7)) &
            + s*(-1.571896d-2 + t*(-2.598241d-4 + t*7.267926d-6) + root*2.042967d-3)
          here%k2 = 1.045941d-5 + t*(-5.782165d-10 + t*1.296821d-7) + s*(-2.595994d-7 + t*(-1.248266d-9 - t*3.508914d-9))

          height = z(i, j, k)
          if (k == 1) then
            n2(i, j, k) = 0
          else
            ! Two parcels are compared at one height, for compression alone makes no water stable.
            below = parcel(surface(i), k0(i), k1(i), k2(i))
            between = 0.5d0*(height + z_below(i))
            n2(i, j, k) = gravity/rho0*(density(below, between) - density(here, between))/(height - z_below(i))
          end if
          rho(i, j, k) = density(here, height) - rho0
          surface(i) = here%surface
          k0(i) = here%k0
          k1(i) = here%k1
          k2(i) = here%k2
          z_below(i) = height
        end do
      end do
    end do
  end subroutine

  pure real(8) function density(p, z)
    !$omp declare target
    type(parcel), intent(in) :: p
    real(8), intent(in) :: z
    real(8) :: modulus
    modulus = p%k0 - z*(p%k1 - z*p%k2)
    density = p%surface*modulus/(modulus + 0.1d0*z)
  end function
end program

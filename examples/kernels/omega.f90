! The roms workload's omega: what flowed into a cell and did not thicken it leaves through its ceiling.
program continuity
  implicit none
  ! Rows are padded to whole 128 B blocks, as in the workload.
  integer, parameter :: nx = 96, ny = 64, nz = 12, pitch = nx + 16, steps = 4
  real(8), parameter :: dt = 150
  real(8), allocatable, dimension(:, :, :) :: east, north, hz, hz_old, w
  integer :: i, j, k, step

  allocate(east(pitch, -1:ny + 2, nz), north(pitch, -1:ny + 2, nz), hz(pitch, -1:ny + 2, nz))
  allocate(hz_old(pitch, -1:ny + 2, nz), w(pitch, -1:ny + 2, nz + 1))
  do concurrent(i = 1:pitch, j = -1:ny + 2, k = 1:nz)
    east(i, j, k) = -3*i
    north(i, j, k) = j
  end do
  hz_old = 100
  hz = hz_old + 0.5d0*dt
  w = 0
  do step = 1, steps
    call omega(east, north, hz, hz_old, 1/dt, w)
  end do

  ! Each cell gains 3 from the west and east, loses 1 to the north, and keeps 0.5.
  do k = 1, nz
    if (any(abs(w(:nx, 1:ny, k) - 1.5d0*(k - 1)) > 1d-12)) error stop 'volume is not conserved'
  end do
  print '(a)', 'ok'

contains
  subroutine omega(east, north, hz, hz_old, per_second, w)
    real(8), intent(in), dimension(pitch, -1:ny + 2, nz) :: east, north, hz, hz_old
    real(8), value :: per_second
    real(8), intent(inout) :: w(pitch, -1:ny + 2, nz + 1)
    integer :: i, j, k

    !$omp target parallel do private(i, k) firstprivate(per_second)
    do j = 1, ny
      do k = 1, nz - 1
        do i = 1, nx
          w(i, j, k + 1) = w(i, j, k) + (east(i, j, k) - east(i + 1, j, k)) + (north(i, j, k) - north(i, j + 1, k)) &
            - per_second*(hz(i, j, k) - hz_old(i, j, k))
        end do
      end do
    end do
  end subroutine
end program

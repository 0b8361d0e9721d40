! Diffusion on a ring of cells that find their neighbours through tables. It knows nothing of faults:
! a flipped value spoils what it prints and saves, and a flipped index can crash it.
!
!   swrun inject examples/faults/ring.f90 --fault ecc --protect replay
program ring
  implicit none
  integer, parameter :: n = 2048, steps = 6
  real(8), allocatable :: heat(:), flux(:)
  integer, allocatable :: left(:), right(:)
  integer :: i, step, unit

  allocate(heat(n), flux(n), left(n), right(n))
  do i = 1, n
    heat(i) = mod(37*i, 101)
    left(i) = modulo(i - 2, n) + 1
    right(i) = modulo(i, n) + 1
  end do

  open(newunit=unit, file='ring.dat', form='unformatted', access='stream', status='replace')
  do step = 1, steps
    !$omp target teams distribute parallel do
    do i = 1, n
      flux(i) = 0.25d0*(heat(right(i)) - heat(i))
    end do
    !$omp target teams distribute parallel do
    do i = 1, n
      heat(i) = heat(i) + flux(i) - flux(left(i))
    end do
    print '(a, i2, 2es24.16)', 'step', step, sum(heat), maxval(heat)
    if (mod(step, 3) == 0) write(unit) heat
  end do
  close(unit)
end program

! Waves in a pond, with no directives: a program for swrun port.
module pond
  implicit none
  integer, parameter :: n = 256
  real(8), parameter :: dt = 0.05d0
  real(8) :: depth(n, n), height(n, n), u(n, n), v(n, n)
contains
  subroutine dig()
    integer :: i, j
    real(8) :: r
    do j = 1, n
      do i = 1, n
        r = sqrt(real((i - n/2)**2 + (j - n/2)**2, 8))
        depth(i, j) = 2 - r/n
        height(i, j) = 0.1d0*exp(-r*r/200)
      end do
    end do
  end subroutine

  subroutine advance()
    integer :: i, j
    real(8) :: drag
    do j = 2, n - 1
      do i = 2, n - 1
        drag = 1/(1 + dt*sqrt(u(i, j)**2 + v(i, j)**2)/depth(i, j))
        u(i, j) = drag*(u(i, j) - dt*(height(i + 1, j) - height(i, j)))
        v(i, j) = drag*(v(i, j) - dt*(height(i, j + 1) - height(i, j)))
      end do
    end do
    do j = 2, n - 1
      do i = 2, n - 1
        height(i, j) = height(i, j) - dt*depth(i, j)*(u(i, j) - u(i - 1, j) + v(i, j) - v(i, j - 1))
      end do
    end do
  end subroutine

  real(8) function energy() result(total)
    integer :: i, j
    total = 0
    do j = 1, n
      do i = 1, n
        total = total + height(i, j)**2 + depth(i, j)*(u(i, j)**2 + v(i, j)**2)
      end do
    end do
  end function
end module

program waves
  use pond
  implicit none
  integer :: step
  call dig()
  do step = 1, 10
    call advance()
    print '(a, i3, a, es14.6)', 'step', step, '  energy', energy()
  end do
end program

! The second call of leaf traps.
module leaves
contains
  subroutine leaf(x, y)
    integer :: x, y
    !$omp declare target
    y = 100/x
  end subroutine
end module

program stack
  use leaves
  integer :: a(1000), b(1000)
  a = 1
  a(777) = command_argument_count()
  !$omp target parallel do
  do i = 1, 1000
    call leaf(a(i) + 5, b(i))
    call leaf(a(i), b(i))
  end do
  print *, sum(b)
end program

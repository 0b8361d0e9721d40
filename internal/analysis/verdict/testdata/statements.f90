! Each loop's line ends in its verdict, and in its clauses or a part of its reason.
program statements
  implicit none
  integer, parameter :: n = 40
  integer :: i, j, k
  real(8) :: a(n, n), b(n, n)
  logical :: bad
  k = 1 + 20*command_argument_count()
  a = 1
  do j = 2, n ! unproved: in another trip
    do i = 1, n
      a(i, j) = a(i, j) + a(i, k)
    end do
  end do
  bad = .false.
  do i = 1, n ! parallel: reduction(.or.:bad)
    if (a(i, 2) < 0) bad = .true.
  end do
  forall (i=1:n, j=1:n) b(i, j) = a(j, i) + i ! carried: takes no directive
  a = matmul(b, a)/n ! carried: matmul
  print *, bad, a(3, 4)
end program

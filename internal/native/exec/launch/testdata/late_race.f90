! Two cells come to share a target at step 3,000, and only then.
program late_race
  implicit none
  integer :: i, step, goal(64)
  real(8) :: a(64)
  goal = [(i, i = 1, 64)]
  a = 0
  do step = 1, 3010
    goal(60) = merge(3, 60, step == 3000)
    !$omp target parallel do
    do i = 1, 64
      a(goal(i)) = a(goal(i)) + i
    end do
  end do
  print *, sum(a)
end program

! Regions outlive the routines that start them, and gfortran 12 drops their depend clauses.
program nowait
  real(8) :: a(6400), b(2, 6400)
  real(8), allocatable :: c(:)
  a = 0
  b = 0
  c = [1d0]
  call add(a, size(a))
  call add_shaped(b(1, :))
  call add(a, size(a))
  !$omp task depend(in: a) shared(a)
  if (any(a /= 2) .or. any(b(1, :) /= 1)) print *, 'too early'
  !$omp end task
  !$omp taskwait
  !$omp target firstprivate(c) map(a) nowait
  a(1) = c(1)
  !$omp end target
  !$omp taskwait
  if (a(1) /= 1) print *, 'lost copy'
  print '(a)', 'done'
contains
  subroutine add(x, n)
    real(8) :: x(n)
    !$omp target teams distribute parallel do nowait depend(inout: x)
    do i = 1, n
      x(i) = x(i) + 1
    end do
  end subroutine
  subroutine add_shaped(x)
    real(8) :: x(:)
    !$omp target teams distribute parallel do nowait depend(inout: x)
    do i = 1, size(x)
      x(i) = x(i) + 1
    end do
  end subroutine
end program

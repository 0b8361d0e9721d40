! A wrong version is outvoted, in a task that waits for an event.
module versions
  implicit none
contains
  subroutine right(add, x)
    real(8) :: add, x(4)
    x = x + add
  end subroutine
  subroutine wrong(add, x)
    real(8) :: add, x(4)
    x = x - add
  end subroutine
end module

program replicas
  use omp_lib
  use swrun_tasks
  use versions
  implicit none
  real(8) :: x(4) = 1
  logical :: overruled = .false.
  integer(omp_event_handle_kind) :: event
  !$omp target parallel map(x, overruled)
  !$omp single
  !$omp task detach(event) depend(out: x)
  x = 2
  !$omp end task
  !$omp task depend(inout: x)
  overruled = swrun_replicate(3, swrun_spatial, 0.5d0, x, 8, 4, right, wrong)
  overruled = swrun_replicate(3, swrun_spatial, 0.5d0, x, 8, 4, wrong, right, right) .and. overruled
  !$omp end task
  call omp_fulfill_event(event)
  !$omp end single
  !$omp end target parallel
  if (overruled .and. all(x == 3)) print '(a)', 'done'
end program

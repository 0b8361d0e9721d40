! HiPART's directives. This text is valid in free and in fixed form.
      program directives
      use omp_lib
      implicit none
      integer, parameter :: n = 64
      real(8), allocatable :: x(:)
      real(8) :: y(n), total
      integer :: step, i, recordings, runs, order
      allocate(x(n), source=1d0)
      y = 0
      recordings = 0
      do step = 1, 6
!$omp taskgraph graph_reset(step == 4) ! a comment
        recordings = recordings + 1
!$omp target teams distribute parallel do
        do i = 1, n
          y(i) = y(i) + x(n + 1 - i)
        end do
!$omp target teams distribute parallel do
        do i = 1, n
          x(i) = x(i) + 1
        end do
!$OMP END TASKGRAPH
      end do
      if (recordings /= 2 .or. any(y /= 21)) error stop 1
      runs = 0
      total = 1
!$omp target parallel map(total, runs)
!$omp single
!$omp task replicated(3, spatial_temporal) shared(x, total)             &
!$omp& replica_firstprivate(x, Total) replica_private([8]y)             &
!$omp& private(order)
!$omp atomic capture
      runs = runs + 1
      order = runs
!$omp end atomic
      do i = 1, n
        x(i) = x(i) + i
      end do
      total = total + sum(x)
      y(1:8) = 2
      x(order) = -1
!$omp end task
!$omp end single
!$omp end target parallel
      if (runs /= 3 .or. total /= 1 + 7*n + n*(n + 1)/2) error stop 2
      if (any(x /= [(7 + i, i = 1, n)])) error stop 3
      if (any(y(1:8) /= 2) .or. any(y(9:) /= 21)) error stop 4
      print '(a)', 'ok'
      end program

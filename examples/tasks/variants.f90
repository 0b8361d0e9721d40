! One routine in two versions, and a graph of two target regions.
module fields
  implicit none
  integer, parameter :: n = 20000
  real(8) :: x(n) = 1, y(n) = 0
contains
  subroutine on_mpe(rate)
    real(8), intent(in) :: rate
    x = sqrt(x**2 + rate)
  end subroutine

  subroutine on_cpes(rate)
    real(8), intent(in) :: rate
    integer :: i
    !$omp target parallel do
    do i = 1, n
      x(i) = sqrt(x(i)**2 + rate)
    end do
  end subroutine
end module

program variants
  use fields
  use swrun_tasks
  implicit none
  integer(swrun_handle) :: grow, step
  integer :: chosen, i, k

  grow = swrun_variants('grow', 'cpe:90, ldm:75:2')
  call swrun_variant(grow, 'plain', swrun_on_mpe, on_mpe)
  call swrun_variant(grow, 'offloaded', swrun_on_cpes, on_cpes)
  do k = 1, 6
    chosen = swrun_variants_call(grow, 0.5d0)
  end do

  step = swrun_graph('step')
  do k = 1, 3
    if (swrun_graph_begin(step)) then
      !$omp target nowait depend(in: x) depend(inout: y)
      !$omp parallel do
      do i = 1, n
        y(i) = y(i) + x(i)
      end do
      !$omp end target
      !$omp target nowait depend(inout: x)
      !$omp parallel do
      do i = 1, n
        x(i) = 2 * x(i)
      end do
      !$omp end target
    end if
    call swrun_graph_end(step)
  end do
  print '(a)', trim(merge('ok   ', 'wrong', all(abs(y - 14) < 1d-9)))
end program

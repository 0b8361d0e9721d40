! The Fortran forms of the routines, workshare, and omnicopy_mod.
program forms
  use omp_lib
  use omnicopy_mod
  implicit none
  integer, parameter :: n = 96
  real(8) :: field(n, n), tile(n), total(3)
  integer(8) :: wide(n), few(4), chunk
  integer(omp_lock_kind) :: lock
  integer(omp_sched_kind) :: kind
  integer :: i, j, held, told, wrong, threads
  logical :: on_host

  !$omp target parallel
  !$omp workshare
  field = 1
  wide = 3
  !$omp end workshare
  !$omp end target parallel

  !$omp target parallel do private(tile, few, i)
  do j = 1, n
    call omnicopy(tile, field(:, j))
    call omnicopy(few(2), wide(n - 2), 3)
    tile = tile*j + few(4)
    call omnicopy(field(1, j), tile(1), n)
  end do
  call omnicopy(tile(1:n:2), field(7, :))
  if (any(field(n, :) /= [(j + 3, j = 1, n)]) .or. tile(3) /= 5) print *, 'omnicopy'

  total = 0
  !$omp target teams distribute parallel do num_teams(2) reduction(+:total) map(total)
  do j = 1, n
    total = total + [1, 2, j]
  end do
  if (any(total /= [n, 2*n, n*(n + 1)/2])) print *, 'array reduction', total

  held = 0
  wrong = 0
  call omp_init_lock(lock)
  !$omp target map(held, wrong, threads, on_host, lock, kind, chunk)
  on_host = omp_is_initial_device()
  call omp_set_num_threads(5_8)
  call omp_set_schedule(omp_sched_guided, 3)
  call omp_get_schedule(kind, chunk)
  !$omp parallel private(told) reduction(+:wrong)
  !$omp single
  threads = omp_get_team_size(1)
  told = 42
  !$omp end single copyprivate(told)
  if (told /= 42 .or. omp_get_ancestor_thread_num(1_8) /= omp_get_thread_num()) wrong = wrong + 1
  call omp_set_lock(lock)
  held = held + 1
  call omp_unset_lock(lock)
  !$omp end parallel
  !$omp end target
  if (on_host .or. wrong /= 0 .or. held /= threads .or. threads > 5) print *, 'routines', on_host, wrong, held, threads
  if (kind /= omp_sched_guided .or. chunk /= 3) print *, 'schedule', kind, chunk
  print '(a)', 'done'
end program

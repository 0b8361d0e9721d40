! Races, each with a twin that is right. With an argument it runs the twins.
! A comment at a line gives the finding's severity, its kind and a part of its text.
module races
  use omp_lib
  implicit none
  integer, parameter :: n = 512
  real(8) :: a(n), b(n), x(32, 64), y(32, 64), grid(40, n)
  integer :: cell(n), seen(0:63)
contains
  subroutine missing_clauses(m)
    integer :: m, i, k
    real(8) :: total, top, scale
    real(8), allocatable :: work(:)
    allocate(work(m))
    total = 0; top = 0
    !$omp target teams distribute parallel do map(total, top, scale)
    do i = 1, n
      scale = a(i) + i
      do k = 1, m
        work(k) = scale*k ! error data-race: private(scale, work) reduction(+:total) reduction(max:top)
      end do
      b(i) = work(mod(i, m) + 1)
      total = total + a(i)
      top = max(top, a(i) + i)
    end do
    a(1) = total + top
  end subroutine

  subroutine clauses(m)
    integer :: m, i, k
    real(8) :: total, top, scale
    real(8), allocatable :: work(:)
    allocate(work(m))
    total = 0; top = 0
    !$omp target teams distribute parallel do private(scale, work) reduction(+:total) reduction(max:top)
    do i = 1, n
      scale = a(i) + i
      do k = 1, m
        work(k) = scale*k
      end do
      b(i) = work(mod(i, m) + 1)
      total = total + a(i)
      top = max(top, a(i) + i)
    end do
    a(1) = total + top
  end subroutine

  subroutine same_value(right)
    logical :: right, found
    integer :: i
    found = .false.
    !$omp target teams distribute parallel do map(found)
    do i = 1, n
      if (cell(i) > 0 .and. (i == 5 .or. .not. right)) found = .true. ! warning data-race: the same value
    end do
    if (.not. found) stop 1
  end subroutine

  subroutine trips_on_one_cpe(right)
    logical :: right
    integer :: e, c
    !$omp target teams distribute parallel do private(c)
    do e = 1, n
      c = merge(e, cell(e), right)
      a(c) = a(c) + 1 ! warning latent-race: earlier trip
    end do
  end subroutine

  subroutine lanes(m, back)
    integer :: m, back, j, k
    !$omp target teams distribute parallel do
    do j = 1, 64
      !$omp simd
      do k = 3, m
        grid(k, j) = grid(k - back, j) + 1 ! error data-race: another lane
      end do
    end do
  end subroutine

  subroutine volatile_count(right)
    logical :: right
    integer, volatile :: hits
    integer :: i
    hits = 0
    !$omp target teams distribute parallel do map(hits)
    do i = 1, n
      if (i == 1 .or. .not. right) hits = hits + 1 ! error data-race: volatile does not make an update atomic
    end do
  end subroutine

  subroutine tasks_on_one_cpe(other)
    integer :: other, i
    !$omp target parallel do
    do i = 1, 64
      !$omp task depend(out: x(1, i))
      x(1, i) = 1
      !$omp end task
      !$omp task depend(in: x(other, i))
      y(1, i) = x(1, i) + 1 ! error data-race: in another task
      !$omp end task
      !$omp taskwait
    end do
  end subroutine

  subroutine rime(t, rho)
    !$omp declare target
    real(8), intent(in) :: t
    real(8), intent(out) :: rho
    real(8) :: fall = 0
    fall = 3*t ! error data-race: called from races.f90:118
    rho = fall + 1
  end subroutine

  subroutine saved(last)
    integer :: last, i
    !$omp target teams distribute parallel do
    do i = 1, last
      call rime(dble(i), b(i))
    end do
  end subroutine

  subroutine unrelated_lock(right)
    logical :: right
    integer :: step, calls, w
    calls = 0
    !$omp target parallel map(step, calls)
    if (omp_get_thread_num() == 0) then
      step = 5
    else
      do w = 1, 5000
        x(1, omp_get_thread_num()) = sqrt(x(1, omp_get_thread_num()) + w)
      end do
    end if
    !$omp critical
    calls = calls + 1
    !$omp end critical
    if (right) then
      !$omp barrier
    end if
    seen(omp_get_thread_num()) = step ! warning latent-race: unrelated lock
    !$omp end target parallel
  end subroutine

  subroutine one_team(right)
    logical :: right
    integer :: i
    !$omp target teams
    !$omp distribute parallel do
    do i = 1, n
      a(i) = i
    end do
    !$omp distribute parallel do
    do i = 1, n
      b(i) = a(merge(i, n + 1 - i, right)) ! warning latent-race: more teams
    end do
    !$omp end target teams
  end subroutine

  subroutine internal_file(right)
    logical :: right
    character(16) :: names(n)
    integer :: i, k
    !$omp target teams distribute parallel do map(names) private(k)
    do i = 1, n
      write (names(merge(i, 1, right)), '(i16)') i ! error data-race: "names"
      read (names(merge(i, 1, right)), *) k
    end do
  end subroutine

  subroutine list_and_random(right)
    logical :: right
    character(16) :: text
    integer :: i
    text = '7'
    !$omp target teams distribute parallel do
    do i = 1, n
      read (text, *) a(merge(i, 1, right)) ! error data-race: "a"
      call random_number(b(merge(i, 1, right))) ! error data-race: "b"
    end do
  end subroutine

  subroutine beside_nowait(right)
    logical :: right
    integer :: i
    !$omp target teams distribute parallel do nowait
    do i = 1, n
      b(i) = i
    end do
    if (right) then
      !$omp taskwait
    end if
    a(1) = b(7) ! error data-race: the MPE
    !$omp taskwait
  end subroutine
end module

program main
  use races
  logical :: right
  integer :: e, m
  right = command_argument_count() > 0
  m = 38 + command_argument_count()
  cell = [((e + 1)/2, e = 1, n)]
  if (right) then
    call clauses(m)
  else
    call missing_clauses(m)
  end if
  call same_value(right)
  call trips_on_one_cpe(right)
  call lanes(m, merge(-1, 2, right))
  call volatile_count(right)
  call tasks_on_one_cpe(merge(1, 2, right))
  call saved(merge(1, n, right))
  call unrelated_lock(right)
  call one_team(right)
  call internal_file(right)
  call list_and_random(right)
  call beside_nowait(right)
end program

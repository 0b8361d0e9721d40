! Mistakes in target regions. An argument names one; with none, all their mended twins run.
! The line of a finding ends with the name of its case.
module cases
  implicit none
  integer, parameter :: n = 512
  real(8) :: field(n), flux(n)
  integer :: wrong ! 1 in the case that is asked for
  type column
    real(8), allocatable :: t(:)
    real(8) :: spare
  end type
contains
  subroutine private_scalar(scale)
    real(8) :: scale
    integer :: i
    if (wrong == 1) then
      !$omp target teams distribute parallel do private(scale)
      do i = 1, n
        flux(i) = i*scale ! private_scalar
      end do
    end if
    !$omp target teams distribute parallel do firstprivate(scale)
    do i = 1, n
      flux(i) = i*scale
    end do
  end subroutine

  subroutine private_bound(levels)
    integer :: levels, i, k
    if (wrong == 0) return
    !$omp target teams distribute parallel do private(levels)
    do i = 1, n
      do k = 1, min(levels, 3) ! private_bound
        flux(i) = flux(i) + k
      end do
    end do
  end subroutine

  subroutine private_sum
    real(8) :: total
    integer :: i
    total = 0
    if (wrong == 1) then
      !$omp target parallel do private(total)
      do i = 1, n
        total = total + field(i) ! private_sum
      end do
    end if
    print *, total
  end subroutine

  subroutine private_array(levels)
    integer :: levels, i, k, from
    real :: work(levels)
    work = 1
    from = 1 + wrong
    !$omp target teams distribute parallel do private(work)
    do i = 1, n
      do k = from, levels
        work(k) = k
      end do
      flux(i) = sum(work*2) ! private_array
    end do
  end subroutine

  subroutine private_allocatable
    real(8), allocatable :: work(:)
    integer :: i, from
    allocate(work(30), source=1d0)
    from = 1 + wrong
    !$omp target teams distribute parallel do private(work)
    do i = 1, n
      work(from:) = i
      flux(i) = 2*work(1 + mod(i, 30)) ! private_allocatable
    end do
  end subroutine

  subroutine melt(t, from, rate)
    !$omp declare target
    real(8) :: t, rate, heat
    integer :: from
    if (t > from) heat = t - from
    rate = heat/3 ! local_of_routine
  end subroutine

  subroutine local_of_routine
    integer :: i, from
    from = 5*wrong
    !$omp target teams distribute parallel do
    do i = 1, n
      call melt(field(i), from, flux(i))
    end do
  end subroutine

  ! None of this uses an unset value.
  subroutine harmless(x)
    !$omp declare target
    real(8) :: x, tile(32), copy(32), last, best
    real(8), allocatable :: grown(:)
    type(column) :: a, b
    integer :: k
    tile(:8) = x
    copy = tile
    grown = copy(:8)
    a%t = grown
    b = a
    do k = 1, 8
      if (k > 1 .and. copy(k) > last) x = x + last
      if (k == 1 .or. b%t(k) > best) best = b%t(k)
      last = copy(k)
    end do
    x = x + best
  end subroutine

  subroutine copies
    integer :: i
    !$omp target teams distribute parallel do
    do i = 1, n
      call harmless(flux(i))
    end do
  end subroutine

  subroutine lost_reduction
    real(8) :: top
    integer :: i
    top = -1
    if (wrong == 1) then
      !$omp target
      !$omp teams distribute parallel do reduction(max: top) ! lost_reduction
      do i = 1, n
        top = max(top, field(i))
      end do
      !$omp end target
      print *, top
    end if
    !$omp target teams distribute parallel do reduction(max: top) map(top)
    do i = 1, n
      top = max(top, field(i))
    end do
    print *, top
  end subroutine

  subroutine lost_sum
    integer :: wet, i
    wet = 0
    if (wrong == 0) return
    !$omp target teams distribute parallel do firstprivate(wet)
    do i = 1, n
      if (field(i) > 0) wet = wet + 1 ! lost_sum
    end do
    print *, wet
  end subroutine

  subroutine past_allocatable
    real(8), allocatable :: h(:, :)
    integer :: j, rows
    allocate(h(16, 128))
    rows = 128 + wrong
    !$omp target teams distribute parallel do
    do j = 1, rows
      h(:, j) = j ! past_allocatable
    end do
    flux(1) = sum(h)
  end subroutine

  subroutine halo
    real(8), allocatable :: a(:, :), b(:, :)
    integer :: i, j, last
    allocate(a(64, 64), b(64, 64), source=1d0)
    last = 63 + wrong
    !$omp target parallel do
    do j = 1, 64
      do i = 1, last
        b(i, j) = a(i + 1, j) + a(i, j) ! halo
      end do
    end do
    flux(1) = sum(b)
  end subroutine

  subroutine past_module_array
    integer :: i, last
    last = n + wrong
    !$omp target teams distribute parallel do
    do i = 1, last
      flux(i) = i ! past_module_array
    end do
  end subroutine

  subroutine scatter
    integer :: cell(n), i
    real(8) :: cells(n)
    cell = [(i, i = 1, n)]
    cell(1) = 1 - wrong
    !$omp target teams distribute parallel do
    do i = 1, n
      cells(cell(i)) = i ! scatter
    end do
    flux(1) = cells(9)
  end subroutine
end module

! The rest is old Fortran, and correct unless it is given too many elements.
subroutine twice(a, count)
  real(8) :: a(1)
  integer :: count
  !$omp target teams distribute parallel do map(a(:count))
  do i = 1, count
    a(i) = 2*i ! past_actual
  end do
end subroutine

subroutine past_actual(more)
  real(8) :: local(20, 20)
  call twice(local, 400 + more)
  print *, local(20, 20)
end subroutine

subroutine old_fortran(count)
  real(8) :: head(10), tail(90), whole(100), part(10)
  integer :: count
  common /block/ head, tail
  equivalence (whole(11), part(1))
  call twice(head, count)
  call twice(part, count - 10)
  do i = 1, count - 10
    head(i) = part(i)
  end do
  print *, tail(90), whole(100)
end subroutine

program mistakes
  use cases
  character(32) :: name
  real(8) :: scale = 0
  integer :: levels = 40
  call get_command_argument(1, name)
  wrong = command_argument_count()
  field = 1
  if (runs('private_scalar')) call private_scalar(scale)
  if (runs('private_bound')) call private_bound(levels)
  if (runs('private_sum')) call private_sum
  if (runs('private_array')) call private_array(levels)
  if (runs('private_allocatable')) call private_allocatable
  if (runs('local_of_routine')) call local_of_routine
  if (runs('copies')) call copies
  if (runs('lost_reduction')) call lost_reduction
  if (runs('lost_sum')) call lost_sum
  if (runs('past_allocatable')) call past_allocatable
  if (runs('halo')) call halo
  if (runs('past_module_array')) call past_module_array
  if (runs('scatter')) call scatter
  if (runs('past_actual')) call past_actual(wrong)
  if (runs('old_fortran')) call old_fortran(100 + wrong)
contains
  logical function runs(case)
    character(*) :: case
    runs = wrong == 0 .or. name == case
  end function
end program

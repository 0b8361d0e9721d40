program life
  use omp_lib
  implicit none
  character(20) :: mode, text
  real(8), allocatable :: a(:, :), b(:, :)
  real(8) :: seconds
  integer(8) :: count, rate
  integer :: date(8), n

  call get_command_argument(1, mode)
  select case (mode)
  case ('arrays')
    read *, n
    allocate (a(n, n), source=1d0)
    b = matmul(a, a)
    write (text, '(i0)') nint(sum(cshift(b, 1)))
    print '(a)', trim(text)
  case ('clocks')
    call sleep(90)
    call system_clock(count, rate)
    call cpu_time(seconds)
    call date_and_time(values=date)
    print '(3f7.2, 7(1x, i0))', real(count, 8)/rate, seconds, omp_get_wtime(), date(1:7)
  case ('random')
    call random_seed()
    call random_number(seconds)
    print *, seconds
  case ('stop')
    open (10, file='kept.txt')
    write (10, *) 'buffered'
    stop 7
  case ('error stop')
    error stop 9
  case ('bad read')
    read (mode, *) n
  case ('null')
    print *, 'before'
    n = command_argument_count()
    print *, a(n, n) ! @null
  end select
end program

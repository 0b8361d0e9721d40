! Every CPE prints a list that is long enough for it to be suspended on the way.
module lists
contains
  integer function slow(n)
    !$omp declare target
    integer, intent(in) :: n
    character(12) :: text
    call sleep(1)
    write (text, '(i0)') n
    read (text, *) slow
  end function
end module

program cpes
  use lists
  use omp_lib
  !$omp target parallel
  print '(3(i0, 1x))', omp_get_thread_num(), slow(omp_get_thread_num()), slow(omp_get_thread_num())
  flush (6)
  !$omp barrier
  if (omp_get_thread_num() == 5) then
    call sleep(3)
    stop 4
  end if
  print *, slow(1), slow(2)
  !$omp end target parallel
end program

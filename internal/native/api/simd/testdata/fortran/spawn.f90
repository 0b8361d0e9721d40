program spawn
  external :: slave_check
  real :: shift
  shift = command_argument_count()
  call athread_init()
  call athread_spawn(slave_check, shift)
  call athread_join()
end program

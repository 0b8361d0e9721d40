program scale
  implicit none
  integer, external :: slave_double
  real(8) :: a(32, 64)
  common /field/ a
  a = 1
  call athread_init()
  call athread_spawn(slave_double, 3)
  call athread_join()
  call athread_halt()
  if (sum(a(1, :)) /= 3 * 64 + 2016) stop 1
  print '(a)', 'ok'
end program

program scale
  implicit none
  integer, external :: slave_double, slave_share
  real(8) :: a(32, 64)
  common /field/ a
  a = 1
  call athread_init()
  call athread_spawn(slave_double, 3)
  call athread_join()
  if (sum(a(1, :)) /= 3 * 64 + 2016) stop 1
  call athread_spawn_cgmask(1, slave_share, 0)
  call athread_sync_master_array()
  call athread_join_cgmask(1)
  call athread_sync_node()
  call athread_halt()
  if (any(a(2, :) /= 2016 + 3 + 5 + 7)) stop 2
  print '(a)', 'ok'
end program

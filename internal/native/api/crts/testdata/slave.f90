subroutine double(factor)
  implicit none
  integer :: factor, id, me
  integer, volatile :: reply
  integer, external :: athread_get_id
  real(8) :: a(32, 64), column(32)
  common /field/ a
  common /local_state/ me
  me = athread_get_id(-1)
  id = me + 1
  reply = 0
  call athread_get(0, a(1, id), column, 256, reply, 0, 0, 0)
  do while (reply /= 1)
  end do
  call athread_syn(2, 65535)
  column = factor * column + me
  call crts_dma_put(a(1, id), column, 256)
end subroutine

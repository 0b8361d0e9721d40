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

subroutine share()
  use ldm__work
  implicit none
  integer(1), external :: athread_get_tid
  integer(8), external :: ldm_malloc
  integer, parameter :: doubles = 5, add = 1
  real(8) :: a(32, 64), block(2)
  pointer (address, block)
  common /field/ a
  address = ldm_malloc(16)
  mine = athread_get_tid()
  call athread_ssync_master_array()
  call athread_redurt(mine, total, 1, doubles, add, scratch, 1)
  call athread_dma_bcast_coll(block, a(1, 6), 8)
  call athread_rma_bcast_coll(sent, mine, 8, 7)
  total = total + block(1) + sent(1)
  call athread_dma_put(a(2, athread_get_tid() + 1), total, 8)
  call ldm_free(address, 16)
end subroutine

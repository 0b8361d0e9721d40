#define LANES 4
#define TEXT(x) x

subroutine floats(one, checks)
  integer :: one, checks
#define KIND 4
#define VECTOR v4real(kind=4)
#define S(name) TEXT(name)s
#include "operations.inc"
end subroutine

subroutine doubles(one, checks)
  integer :: one, checks
#define KIND 8
#define VECTOR v4real(kind=8)
#define S(name) TEXT(name)d
#include "operations.inc"
end subroutine

external :: slave_check
v4real(kind=8) :: v, w = (1, 2, 3, 4)
v4real(kind=4) :: narrow
real(8) :: kept(4)
integer :: checks = 0
call floats(1, checks)
call doubles(1, checks)
narrow = w
v = narrow * (1d0, 10d0, &
              100d0, 1000d0)
print '(a, i3, 4f7.1)', 'MPE', checks, v
open (10, status='scratch', form='unformatted')
write (10) v
rewind 10
read (10) kept
print '(4f7.1)', kept
call athread_init()
call athread_spawn(slave_check, 0)
call athread_join()
end

! omnicopy(dst, src [, count]) copies count elements, or as many as both arrays
! have. With a count, either may be given by its first element.
! omnicopy_c(dst, src, bytes) copies bytes of any type.
module omnicopy_mod
  implicit none
  private
  public :: omnicopy, omnicopy_c

  interface
    subroutine omnicopy_c(dst, src, bytes)
      !GCC$ ATTRIBUTES NO_ARG_CHECK :: dst, src, bytes
      type(*) :: dst(*), src(*), bytes
    end subroutine
  end interface

  interface omnicopy
    subroutine omnicopy_i4(dst, src, count)
      integer(4), contiguous, intent(inout) :: dst(..)
      integer(4), contiguous, intent(in) :: src(..)
      integer(4), optional, intent(in) :: count
    end subroutine
    subroutine omnicopy_i8(dst, src, count)
      integer(8), contiguous, intent(inout) :: dst(..)
      integer(8), contiguous, intent(in) :: src(..)
      integer(4), optional, intent(in) :: count
    end subroutine
    subroutine omnicopy_r4(dst, src, count)
      real(4), contiguous, intent(inout) :: dst(..)
      real(4), contiguous, intent(in) :: src(..)
      integer(4), optional, intent(in) :: count
    end subroutine
    subroutine omnicopy_r8(dst, src, count)
      real(8), contiguous, intent(inout) :: dst(..)
      real(8), contiguous, intent(in) :: src(..)
      integer(4), optional, intent(in) :: count
    end subroutine
  end interface
end module

      MODULE state
      integer, parameter :: n = 128
      integer :: now
      integer, allocatable :: steps(:)
!$OMP THREADPRIVATE (now, steps)
      real(8) :: heat(n,n,2)
      CONTAINS
      FUNCTION density (t)
      implicit none
      real(8) :: density, t
      density=EXP(-0.01d0*t)+                                           &
     &        SQRT(t)
      END FUNCTION density
      END MODULE state

      SUBROUTINE mix
      USE state
      integer :: i, j
      real(8) :: cff
#ifdef SIMPLE
      DO j=1,n
        DO i=1,n
          heat(i,j,now)=1
        END DO
      END DO
#else
      DO j=1,n
        DO i=1,n
          cff=density(heat(i,j,now)+                                    &
     &                i+j+steps(0))
# ifdef WAVES
          cff=cff+heat(i,1,now)
# endif
          heat(i,j,now)=cff
        END DO
      END DO
#endif
      END SUBROUTINE mix

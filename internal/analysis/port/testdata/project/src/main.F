      PROGRAM main
      USE state
      integer :: step
      allocate (steps(0:1))
      DO step=1,4
        steps=(/step,0/)
        now=1+MOD(step,2)
        CALL mix
      END DO
      PRINT '(f12.6)', heat(5,7,1)
      END PROGRAM main
#include "mixing.h"

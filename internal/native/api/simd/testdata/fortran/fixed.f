C     The fixed form, whose lines end at column 72.
      SUBROUTINE SCALE(ROW, N, BY, SHIFT)                               SCA00010
      INCLUDE 'vectors.h'
      REAL*8 ROW(N), LOOSE(16)
      DO 10 I = 1, N, 8
        CALL SIMD_LOAD(V, ROW(I + INT(SHIFT)))                          SCA00020
        V = V * BY + (1D0, 2D0, 3D0, 4D0,
     &                5D0, 6D0, 7D0, 8D0)
        CALL SIMD_STORE(V, LOOSE(I))
   10 CONTINUE
      PRINT '(2F5.1)', LOOSE(1 + N / 8), LOOSE(N)
      END

      SUBROUTINE CHECK(SHIFT)
      REAL*8, ALIGN(64) :: ROW(24)
      INTEGER*1 ATHREAD_GET_TID
      IF (ATHREAD_GET_TID() .NE. 0) RETURN
      ROW = 1
      CALL SCALE(ROW, 16, 2.0, SHIFT)
      END

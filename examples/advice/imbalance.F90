! Only the tropics convect, so a few CPEs do most of the work. -DFOLLOWED deals eight columns at a time.
program convection
  implicit none
  integer, parameter :: columns = 4096
  real(8) :: rain(32, columns), parcel
  integer :: step, c, level
  do step = 1, 2
#ifdef FOLLOWED
    !$omp target parallel do private(parcel) schedule(static, 8)
#else
    !$omp target parallel do private(parcel)
#endif
    do c = 1, columns
      parcel = c + step
      do level = 1, merge(400, 20, abs(c - columns / 2) < 256)
        parcel = sqrt(parcel + level)
      end do
      rain(:, c) = parcel
    end do
  end do
  print '(a, f10.4)', 'rain ', rain(1, 2000)
end program

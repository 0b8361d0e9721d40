! Fortran's library: I/O, random numbers, characters, NetCDF and quad precision.
program statements
  use netcdf
  implicit none
  integer, parameter :: n = 4096
  real(8) :: a(n), d(n)
  real(16) :: q(n)
  character(80) :: word
  integer :: i, j, file, dimension, variable, status
  call random_number(a)
  a = a + 1
  open (10, file='text')
  write (10, '(4es24.16)') a
  open (11, file='binary', form='unformatted')
  write (11) a
  write (word, *) n
  if (len_trim(adjustl(word)) /= 4) error stop
  status = nf90_create('data.nc', nf90_netcdf4, file)
  status = nf90_def_dim(file, 'x', n, dimension)
  status = nf90_def_var(file, 'a', nf90_double, [dimension], variable, deflate_level=1)
  status = nf90_put_var(file, variable, a)
  status = nf90_put_var(file, variable, a, count=[n/2])
  status = nf90_close(file)
  ! double
  !$omp target teams distribute parallel do private(j)
  do i = 1, n
    d(i) = i
    do j = 1, 400
      d(i) = d(i)/a(i) + 1
    end do
  end do
  ! quad
  !$omp target teams distribute parallel do private(j)
  do i = 1, n
    q(i) = i
    do j = 1, 400
      q(i) = q(i)/a(i) + 1
    end do
  end do
  if (d(1) < 0 .or. q(1) < 0) error stop
end program

! Each region makes one call of a library routine, on one CPE.
program library
  implicit none
  integer :: n
  real(8), allocatable :: a(:, :), b(:, :), c(:, :), v(:)
  logical, allocatable :: wanted(:, :)

  n = 256 + command_argument_count()
  allocate(a(n, n), b(n, n), c(n, n), v(n*n), wanted(n, n))
  a = 1
  b = 2
  wanted = .true.
  call regions(n, a, b, c, v, wanted)
  print *, c(1, 1), v(1)
contains
  subroutine regions(n, a, b, c, v, wanted)
    integer, value :: n
    real(8) :: a(n, n), b(n, n), c(n, n), v(n*n)
    logical :: wanted(n, n)
    ! memcpy
    !$omp target
    c = a
    !$omp end target
    ! memset
    !$omp target
    c = 0
    !$omp end target
    ! matmul
    !$omp target
    c = matmul(a, b)
    !$omp end target
    ! cshift
    !$omp target
    c = cshift(a, 1, 2)
    !$omp end target
    ! pack
    !$omp target
    v = pack(a, wanted)
    !$omp end target
    ! norm2
    !$omp target
    v(:n) = norm2(a, 1)
    !$omp end target
  end subroutine
end program

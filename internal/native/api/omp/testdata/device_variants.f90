module sides
contains
  integer function on_device(x)
    integer, intent(in) :: x
    !$omp declare target
    on_device = x + 10
  end function
  integer function base(x)
    integer, intent(in) :: x
    !$omp declare target
    !$omp declare variant(on_device) match(device={kind(nohost)})
    base = x
  end function
end module
program variants
  use sides
  !$omp target map(from: n)
  n = base(1)
  !$omp end target
  print '(i0, 1x, i0)', n, base(1)
end program

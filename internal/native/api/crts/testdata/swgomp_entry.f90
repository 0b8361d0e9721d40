subroutine twice(x)
  use omnicopy_mod
  !$SWGOMP entry(Twice)
  real(8) :: x(8), local(8)
  call omnicopy_c(local, x, 64_8)
  local = 2 * local
  call omnicopy_c(x, local, 64)
end subroutine

subroutine fortran(extra)
  integer :: extra
  real(8), save :: field(64)
  real(8) :: column(-1:2, 2)
  call crts_dma_get(column, field, 64 + extra)
  if (column(1, 1) /= 0) print *, column
end

module ldm__work
  real(8) :: mine(1), total(1), scratch(1), sent(2)
end module

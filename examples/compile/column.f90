module column
  implicit none
  real(8), parameter :: gravity = 9.81d0
contains
  ! The pressure under a stack of layers. CPEs call it from another file, hence the directive.
  pure real(8) function bottom_pressure(mass)
    !$omp declare target
    real(8), intent(in) :: mass(:)
    bottom_pressure = gravity*sum(mass)
  end function
end module

! MPI_Finalize first runs the delete callbacks of MPI_COMM_SELF.
module callbacks
  use mpi
contains
  subroutine on_delete(comm, key, value, state, error)
    integer :: comm, key, error
    integer(mpi_address_kind) :: value, state
    call mpi_barrier(mpi_comm_world, error)
    print '(i0)', value
  end subroutine
end module
program callback
  use callbacks
  integer :: key, error
  call mpi_init(error)
  call mpi_comm_create_keyval(mpi_comm_null_copy_fn, on_delete, key, 0_mpi_address_kind, error)
  call mpi_comm_set_attr(mpi_comm_self, key, 7_mpi_address_kind, error)
  call mpi_finalize(error)
  print '(a)', 'after'
end program

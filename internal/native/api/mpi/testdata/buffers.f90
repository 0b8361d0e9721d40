! Uses the buffers of two requests before its wait or, with an argument, after it.
program buffers
  use mpi
  integer, parameter :: n = 256
  real(8), asynchronous :: edge(n), halo(n)
  real(8) :: next(n)
  integer :: me, requests(2), error, i
  edge = 1
  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, me, error)
  call MPI_Irecv(halo, n, MPI_REAL8, 1 - me, 0, MPI_COMM_WORLD, requests(1), error)
  call MPI_Isend(edge, n, MPI_REAL8, 1 - me, 0, MPI_COMM_WORLD, requests(2), error)
  if (command_argument_count() > 0) call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, error)
  !$omp target teams distribute parallel do
  do i = 1, n
    next(i) = halo(i) + edge(i)
  end do
  edge(1 + me) = next(2)
  call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, error)
  call MPI_Finalize(error)
end program

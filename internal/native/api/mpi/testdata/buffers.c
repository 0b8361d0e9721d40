/* Uses the buffers of two requests before its wait or, with an argument, after it. */
#include <mpi.h>
#define N 256
double edge[N], halo[N], next[N];

int main(int argc, char **argv) {
  int me, right = argc > 1;
  MPI_Request requests[2];
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &me);
  MPI_Irecv(halo, N, MPI_DOUBLE, 1 - me, 0, MPI_COMM_WORLD, requests);
  MPI_Isend(edge, N, MPI_DOUBLE, 1 - me, 0, MPI_COMM_WORLD, requests + 1);
  next[0] = edge[3];
  if (right) MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
#pragma omp target teams distribute parallel for
  for (int i = 0; i < N; i++) next[i] = halo[i];
  edge[argc] = -1;
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  MPI_Finalize();
}

// Promises of the MPI standard that the layer has to keep itself. Rank 1 prints what it sees.
#include <mpi.h>
#include <stdio.h>
#include <sys/random.h>

#define WORLD MPI_COMM_WORLD
static int rank;

static void show(const char *what, int value) {
  if (rank == 1) printf("%s %d\n", what, value);
}

static int on_delete(MPI_Comm comm, int key, void *value, void *state) {
  int finalized;
  MPI_Finalized(&finalized);
  MPI_Barrier(WORLD);
  show(value, finalized);
  return MPI_SUCCESS;
}

static void buffered(void) {
  static int data[1000];
  static char room[400 + MPI_BSEND_OVERHEAD];
  MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
  show("no buffer", MPI_Bsend(data, 1000, MPI_INT, 1 - rank, 0, WORLD) != MPI_SUCCESS);
  MPI_Buffer_attach(room, sizeof room);
  show("too long", MPI_Bsend(data, 1000, MPI_INT, 1 - rank, 0, WORLD) != MPI_SUCCESS);
  show("fits", MPI_Bsend(data, 100, MPI_INT, 1 - rank, 0, WORLD) == MPI_SUCCESS);
  MPI_Recv(data, 100, MPI_INT, 1 - rank, 0, WORLD, MPI_STATUS_IGNORE);
}

static void freed(void) {
  MPI_Comm comm;
  MPI_Request both[2];
  int out = 7 + rank, in = 0;
  MPI_Comm_dup(WORLD, &comm);
  MPI_Send_init(&out, 1, MPI_INT, 1 - rank, 0, comm, &both[0]);
  MPI_Recv_init(&in, 1, MPI_INT, 1 - rank, 0, comm, &both[1]);
  MPI_Comm_free(&comm);
  MPI_Startall(2, both);
  MPI_Waitall(2, both, MPI_STATUSES_IGNORE);
  MPI_Request_free(&both[0]);
  MPI_Request_free(&both[1]);
  show("freed", in);
}

static void some(void) {
  int data[4] = {0}, indices[4], count;
  MPI_Request requests[4];
  for (int i = 0; rank == 1 && i < 4; i++) MPI_Irecv(&data[i], 1, MPI_INT, 0, i, WORLD, &requests[i]);
  for (int i = 0; rank == 0 && i < 3; i++) MPI_Ssend(&data[i], 1, MPI_INT, 1, i, WORLD);
  MPI_Barrier(WORLD);
  if (rank == 1) MPI_Waitsome(4, requests, &count, indices, MPI_STATUSES_IGNORE);
  MPI_Barrier(WORLD);
  if (rank == 0) MPI_Send(data, 1, MPI_INT, 1, 3, WORLD);
  else MPI_Waitall(4, requests, MPI_STATUSES_IGNORE), show("some", count);
}

int main(void) {
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(WORLD, &rank);
  int keys[2];
  long drawn, all[2];
  for (int i = 0; i < 2; i++) MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_delete, &keys[i], NULL);
  MPI_Comm_set_attr(MPI_COMM_SELF, keys[1], "first");
  MPI_Comm_set_attr(MPI_COMM_SELF, keys[0], "second");
  MPI_Comm_free_keyval(&keys[0]);
  buffered();
  freed();
  some();
  if (getrandom(&drawn, sizeof drawn, 0) < 0) return 1;
  MPI_Allgather(&drawn, 1, MPI_LONG, all, 1, MPI_LONG, WORLD);
  show("own entropy", all[0] != all[1]);
  MPI_Finalize();
  show("after", 0);
}

// Rank 1 of 3 is killed at 1 ms, in the state that the argument names. The others check what they are told.
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD
#define CHECK(holds) \
  if (!(holds)) printf("rank %d, line %d: %s\n", rank, __LINE__, #holds)
#define FAILS(call) CHECK(class_of(call) == MPIX_ERR_PROC_FAILED)

static const double killed = 1e-3, known = 1.05e-3;
static int rank, word, big[8192], handled;
static volatile sig_atomic_t notified;

static int class_of(int code) { return MPI_Error_class(code, &code), code; }
static int is_just_after(double time) { return MPI_Wtime() >= time && MPI_Wtime() < time + 2e-5; }
static int receive(int from, int tag, MPI_Comm comm) {
  return MPI_Recv(&word, 1, MPI_INT, from, tag, comm, MPI_STATUS_IGNORE);
}
static void notice(int signal) { notified += signal == SIGUSR1; }
static void handle(MPI_Comm *comm, int *code, ...) { handled += !MPIX_Comm_revoke(*comm) && *code; }

static int only_member(MPI_Group group) {
  MPI_Group world;
  int size, member = -1;
  MPI_Comm_group(WORLD, &world);
  MPI_Group_size(group, &size);
  if (size == 1) MPI_Group_translate_ranks(group, 1, (int[]){0}, world, &member);
  return member;
}

static void victim(const char *state) {
  MPI_Send(&(int){7}, 1, MPI_INT, 0, 7, WORLD);
  if (!strcmp(state, "waiting")) receive(0, 99, WORLD);
  if (!strcmp(state, "meeting")) MPI_Barrier(WORLD);
  usleep(1100);
  puts("the dead speak");
}

static void survivor(MPI_Comm twin) {
  MPI_Group failed;
  MPI_Request request;
  MPI_Comm living;
  int flag = 0;
  MPIX_Comm_get_failed(WORLD, &failed);
  CHECK(only_member(failed) == -1 && !notified);
  if (rank == 0) { // a wildcard fails, though a message for it comes later; that is then still there
    FAILS(receive(MPI_ANY_SOURCE, 5, WORLD));
    CHECK(is_just_after(known));
    CHECK(!receive(1, 7, WORLD) && word == 7);
    FAILS(receive(MPI_ANY_SOURCE, 5, WORLD));
    MPIX_Comm_failure_ack(WORLD);
    CHECK(!receive(MPI_ANY_SOURCE, 5, WORLD) && word == 5);
  } else {
    CHECK(!MPI_Send(&word, 1, MPI_INT, 1, 0, WORLD) && MPI_Wtime() < killed);
    FAILS(MPI_Send(big, 8192, MPI_INT, 1, 0, WORLD));
    CHECK(is_just_after(known));
    usleep(100);
    MPI_Send(&(int){5}, 1, MPI_INT, 0, 5, WORLD);
  }
  CHECK(notified == 1);
  FAILS(MPI_Send(&word, 1, MPI_INT, 1, 0, WORLD));
  FAILS(MPI_Probe(1, 0, WORLD, MPI_STATUS_IGNORE));
  CHECK(!MPI_Irecv(&word, 1, MPI_INT, 1, 0, WORLD, &request));
  FAILS(MPI_Test(&request, &flag, MPI_STATUS_IGNORE));
  MPI_Irecv(&word, 1, MPI_INT, 2 - rank, 0, WORLD, &request);
  CHECK(!MPI_Cancel(&request) && !MPI_Wait(&request, MPI_STATUS_IGNORE));
  FAILS(MPI_Barrier(WORLD));
  FAILS(MPI_Comm_dup(WORLD, &living));
  flag = rank ? 6 : 3;
  FAILS(MPIX_Comm_agree(WORLD, &flag)); // rank 2 has not acknowledged it
  CHECK(flag == 2);
  MPIX_Comm_failure_ack(WORLD);
  MPIX_Comm_failure_get_acked(WORLD, &failed);
  CHECK(only_member(failed) == 1 && !MPIX_Comm_agree(WORLD, &flag));

  MPI_Errhandler handler; // rank 0's revokes the twin, which frees rank 2 from waiting for it
  MPI_Comm_create_errhandler(handle, &handler);
  MPI_Comm_set_errhandler(twin, handler);
  CHECK(class_of(receive(rank ? 0 : 1, 0, twin)) == (rank ? MPIX_ERR_REVOKED : MPIX_ERR_PROC_FAILED));
  CHECK(handled == 1 && !MPIX_Comm_is_revoked(twin, &flag) && flag);
  MPIX_Comm_shrink(twin, &living);
  CHECK(!MPI_Iallreduce(&rank, &word, 1, MPI_INT, MPI_SUM, living, &request));
  CHECK(!MPI_Wait(&request, MPI_STATUS_IGNORE) && word == 2);
  puts("survived");
}

int main(int argc, char **argv) {
  MPI_Comm twin;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &rank);
  if (!strcmp(argv[1], "fatal")) return usleep(2000), MPI_Finalize();
  signal(SIGUSR1, notice);
  MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_dup(WORLD, &twin);
  if (rank == 1) {
    victim(argv[1]);
  } else if (!strcmp(argv[1], "polled")) {
    MPI_Request request;
    int done = 0, error = MPI_Ibarrier(WORLD, &request);
    while (!done) error = MPI_Test(&request, &done, MPI_STATUS_IGNORE);
    FAILS(error);
    CHECK(MPI_Wtime() >= known);
    puts("survived");
  } else {
    survivor(twin);
  }
  return MPI_Finalize();
}

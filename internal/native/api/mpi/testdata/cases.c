// One program with a case for each test, which its first argument names.
#include <assert.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD
#define IGNORE MPI_STATUS_IGNORE
#define CASE(name) if (!strcmp(argv[1], name))

enum { LONG = 1 << 17 };
static int rank, ranks;
static double big[LONG], other[LONG];

static void show(const char *what, double since) { printf("%s %d %.0f\n", what, rank, (MPI_Wtime() - since) * 1e9); }

static void together(void) { MPI_Barrier(WORLD); }

// Each prints nanoseconds for the test to compare with the model's formula.
static void times(void) {
  char byte = 0;
  together();
  double start = MPI_Wtime();
  for (int i = 0; i < 100 && rank < 2; i++) {
    if (rank == 0) MPI_Send(&byte, 0, MPI_CHAR, 1, 0, WORLD);
    MPI_Recv(&byte, 0, MPI_CHAR, 1 - rank, 0, WORLD, IGNORE);
    if (rank == 1) MPI_Send(&byte, 0, MPI_CHAR, 0, 0, WORLD);
  }
  show("ping-pong", start);

  together();
  start = MPI_Wtime();
  if (rank == 0) MPI_Send(big, LONG, MPI_DOUBLE, 2, 0, WORLD);
  if (rank == 2) usleep(1000), MPI_Recv(big, LONG, MPI_DOUBLE, 0, 0, WORLD, IGNORE);
  show("long", start);

  together();
  start = MPI_Wtime();
  MPI_Request first, second;
  if (rank == 0) MPI_Send(&byte, 0, MPI_CHAR, 1, 5, WORLD), usleep(1000), MPI_Send(&byte, 0, MPI_CHAR, 1, 5, WORLD);
  if (rank == 1) {
    MPI_Irecv(&byte, 0, MPI_CHAR, 0, 5, WORLD, &first);
    MPI_Irecv(&byte, 0, MPI_CHAR, 0, 5, WORLD, &second);
    MPI_Wait(&second, IGNORE);
    show("second", start);
    MPI_Wait(&first, IGNORE);
  }

  together();
  start = MPI_Wtime();
  if (rank == 2) usleep(1000);
  MPI_Bcast(&byte, 1, MPI_CHAR, 0, WORLD);
  show("broadcast", start);
  MPI_Allreduce(MPI_IN_PLACE, big, LONG, MPI_DOUBLE, MPI_SUM, WORLD);
  show("allreduce", start);
}

static void larger(void *a, void *b, int *n, MPI_Datatype *type) {
  for (int i = 0; i < *n; i++) ((int *)b)[i] = ((int *)a)[i] > ((int *)b)[i] ? ((int *)a)[i] : ((int *)b)[i];
}

static void collectives(void) {
  int all[8], each[8], one, counts[8], starts[8], sum = ranks * (ranks - 1) / 2;
  for (int i = 0; i < ranks; i++) counts[i] = 1, starts[i] = i, each[i] = 10 * rank + i;
  MPI_Allgather(&rank, 1, MPI_INT, all, 1, MPI_INT, WORLD), assert(all[2] == 2);
  MPI_Alltoall(each, 1, MPI_INT, all, 1, MPI_INT, WORLD), assert(all[2] == 20 + rank);
  MPI_Alltoallv(each, counts, starts, MPI_INT, all, counts, starts, MPI_INT, WORLD), assert(all[1] == 10 + rank);
  MPI_Scatter(each, 1, MPI_INT, &one, 1, MPI_INT, 1, WORLD), assert(one == 10 + rank);
  MPI_Gather(&one, 1, MPI_INT, all, 1, MPI_INT, 2, WORLD), assert(rank != 2 || all[0] == 10);
  MPI_Scan(&rank, &one, 1, MPI_INT, MPI_SUM, WORLD), assert(one == rank * (rank + 1) / 2);
  MPI_Reduce_scatter(each, &one, counts, MPI_INT, MPI_SUM, WORLD), assert(one == 10 * sum + ranks * rank);
  MPI_Op own;
  MPI_Request request;
  MPI_Op_create(larger, 1, &own);
  MPI_Iallreduce(&rank, &one, 1, MPI_INT, own, WORLD, &request);
  MPI_Wait(&request, IGNORE), assert(one == ranks - 1 && request == MPI_REQUEST_NULL);
  MPI_Comm half;
  MPI_Comm_split(WORLD, rank % 2, -rank, &half);
  one = rank;
  MPI_Bcast(&one, 1, MPI_INT, 0, half), assert(one % 2 == rank % 2 && one >= ranks - 2);
  MPI_Comm_free(&half);
}

static void messages(void) {
  int next = (rank + 1) % ranks, before = (rank + ranks - 1) % ranks, got = -1, count;
  MPI_Status status;
  big[LONG - 1] = rank;
  MPI_Sendrecv(big, LONG, MPI_DOUBLE, next, 1, other, LONG, MPI_DOUBLE, before, 1, WORLD, &status);
  MPI_Get_count(&status, MPI_DOUBLE, &count), assert(count == LONG && other[LONG - 1] == before);
  MPI_Send(big, 1500, MPI_DOUBLE, next, 2, WORLD); // short on the chip, though not in every library
  MPI_Recv(other, LONG, MPI_DOUBLE, before, 2, WORLD, IGNORE);
  MPI_Request pair[2];
  MPI_Recv_init(&got, 1, MPI_INT, before, 3, WORLD, &pair[0]);
  MPI_Ssend_init(&count, 1, MPI_INT, next, 3, WORLD, &pair[1]);
  for (count = 0; count < 3; count++)
    MPI_Startall(2, pair), MPI_Waitall(2, pair, MPI_STATUSES_IGNORE), assert(got == count);
  MPI_Request_free(&pair[0]), MPI_Request_free(&pair[1]);
  MPI_Datatype column;
  MPI_Type_vector(2, 1, LONG - 1, MPI_DOUBLE, &column), MPI_Type_commit(&column);
  MPI_Sendrecv_replace(big, 1, column, next, 4, before, 4, WORLD, IGNORE), assert(big[LONG - 1] == before);
  MPI_Type_free(&column);
  MPI_Recv(&got, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD, &status), assert(status.MPI_SOURCE == MPI_PROC_NULL);
  // The receiver of a long message is in a barrier while its sender waits.
  if (rank == 0) MPI_Send(big, LONG, MPI_DOUBLE, 1, 6, WORLD);
  if (rank == 1) MPI_Irecv(other, LONG, MPI_DOUBLE, 0, 6, WORLD, pair);
  together();
  if (rank == 1) MPI_Wait(pair, IGNORE);
}

static void unordered(void) {
  int got[8], sum = 0, flag = 0, index;
  MPI_Status status;
  MPI_Request requests[8];
  MPI_Message message;
  for (int tag = 0; tag < 5 && rank > 0; tag++) MPI_Send(&rank, 1, MPI_INT, 0, tag, WORLD);
  for (int i = 1; i < ranks && rank == 0; i++) {
    MPI_Recv(got, 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, &status), assert(*got == status.MPI_SOURCE), sum += *got;
    MPI_Probe(MPI_ANY_SOURCE, 1, WORLD, &status);
    MPI_Recv(got, 1, MPI_INT, status.MPI_SOURCE, 1, WORLD, IGNORE), sum += *got;
    MPI_Irecv(got, 1, MPI_INT, i, 2, WORLD, requests);
    for (flag = 0; !flag;) MPI_Test(requests, &flag, IGNORE);
    sum += *got;
    MPI_Mprobe(i, 3, WORLD, &message, IGNORE), MPI_Mrecv(got, 1, MPI_INT, &message, IGNORE), sum += *got;
  }
  if (rank == 0) {
    for (int i = 1; i < ranks; i++) MPI_Irecv(&got[i - 1], 1, MPI_INT, i, 4, WORLD, &requests[i - 1]);
    while (MPI_Waitany(ranks - 1, requests, &index, IGNORE), index != MPI_UNDEFINED) sum += got[index];
    MPI_Irecv(got, 1, MPI_INT, 1, 99, WORLD, requests), MPI_Cancel(requests), MPI_Wait(requests, &status);
    MPI_Test_cancelled(&status, &flag), assert(flag && sum == 5 * ranks * (ranks - 1) / 2);
  }
  MPI_File file;
  MPI_File_open(WORLD, "ranks.bin", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
  MPI_File_write_at(file, rank, &(char){'0' + rank}, 1, MPI_CHAR, IGNORE);
  MPI_File_close(&file);
}

// Rank 0 polls for what the others send late, or never.
static void polls(int sent, int probing) {
  int got[8], flag = 0, open = ranks - 1;
  long tries = 0;
  MPI_Request requests[8];
  if (rank > 0 && sent) system("sleep 0.3"), MPI_Send(&rank, 1, MPI_INT, 0, 0, WORLD);
  if (rank > 0) return;
  while (probing && !flag) MPI_Iprobe(1, 0, WORLD, &flag, IGNORE), usleep(10);
  for (int i = 1; i < ranks; i++) MPI_Irecv(&got[i], 1, MPI_INT, i, 0, WORLD, &requests[i]);
  for (; open; tries++)
    for (int i = 1; i < ranks; i++)
      if (requests[i] != MPI_REQUEST_NULL) MPI_Test(&requests[i], &flag, IGNORE), open -= flag;
  assert(got[1] == 1 && tries);
}

static void gives_up(void) {
  int flag = 0;
  for (int i = 0; rank == 0 && i < 3000 && !flag; i++) MPI_Iprobe(1, 0, WORLD, &flag, IGNORE);
  for (double start = MPI_Wtime(); rank == 0 && !flag && MPI_Wtime() < start + 0.03; usleep(10))
    MPI_Iprobe(1, 0, WORLD, &flag, IGNORE);
}

// The last ranks wait out a time limit with nothing between their tests.
static void times_out(int testers) {
  int flag = 0;
  for (double start = MPI_Wtime(); rank >= ranks - testers && !flag && MPI_Wtime() < start + 0.001;)
    MPI_Iprobe(0, 0, WORLD, &flag, IGNORE);
  assert(!flag), together();
}

// Calls that take no time, of which the last rank leaves out the one that is named.
static void untimed(const char *skipped) {
#define MAKES(name) (rank < ranks - 1 || strcmp(skipped, name) ? 1 : (MPI_Finalize(), exit(0), 0))
  int got[2], before = (rank + ranks - 1) % ranks, next = (rank + 1) % ranks, word = -1;
  MPI_Comm ring, half, between, made;
  MPI_Request request;
  MPI_Cart_create(WORLD, 1, &ranks, (int[]){1}, 0, &ring);
  if (MAKES("neighbours")) MPI_Neighbor_allgather(&rank, 1, MPI_INT, got, 1, MPI_INT, ring), assert(got[0] == before);
  if (MAKES("request")) {
    MPI_Ineighbor_allgather(&next, 1, MPI_INT, got, 1, MPI_INT, ring, &request);
    MPI_Wait(&request, IGNORE);
    assert(got[0] == rank);
  }
  MPI_Comm_split(WORLD, rank == ranks - 1, rank, &half);
  if (MAKES("bridge")) MPI_Intercomm_create(half, 0, WORLD, rank == ranks - 1 ? 0 : ranks - 1, 0, &between);
  if (MAKES("between")) MPI_Barrier(between), MPI_Intercomm_merge(between, 0, &made);
  MPI_Group all, origin, target;
  MPI_Win window;
  MPI_Comm_group(WORLD, &all), MPI_Group_incl(all, 1, &before, &origin), MPI_Group_incl(all, 1, &next, &target);
  if (MAKES("group")) MPI_Comm_create_group(WORLD, all, 0, &made);
  MPI_Win_create(&word, sizeof word, sizeof word, MPI_INFO_NULL, WORLD, &window);
  if (MAKES("post")) MPI_Win_post(origin, 0, window), MPI_Win_start(target, 0, window);
  MPI_Put(&rank, 1, MPI_INT, next, 0, 1, MPI_INT, window);
  if (MAKES("complete")) MPI_Win_complete(window), MPI_Win_wait(window), assert(word == before);
  MPI_Win_free(&window);
}

static void kernel(void) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < 4096; i++)
    for (int k = 0; k < 50; k++) big[i] = big[i] * 0.5 + k;
}

static void race(void) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < 64; i++) big[0] += i;
}

static void lopsided(void) {
  int number = 0;
  if (rank == 0) assert(scanf("%d", &number) == 1), kernel();
  MPI_Bcast(&number, 1, MPI_INT, 0, WORLD);
  FILE *log = fopen("log", "a");
  fprintf(log, "%d\n", number);
  fclose(log);
  printf("rank %d\n", rank);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &rank);
  MPI_Comm_size(WORLD, &ranks);
  int last = rank == ranks - 1;
  CASE("times") times();
  CASE("data") collectives(), messages();
  CASE("unordered") unordered();
  CASE("lopsided") lopsided();
  CASE("race") if (last) race();
  CASE("crash") if (last) *(volatile int *)0 = 1;
  CASE("abort") if (last) MPI_Abort(WORLD, 7);
  CASE("exit") if (last) exit(5);
  CASE("leave") if (last) return 0;
  CASE("bad-rank") if (last) MPI_Send(big, 1, MPI_INT, ranks, 0, WORLD);
  CASE("bad-buffer") if (last) MPI_Send((void *)64, 1, MPI_INT, 0, 0, WORLD);
  CASE("receive-first") MPI_Recv(big, 1, MPI_INT, (rank + 1) % ranks, 0, WORLD, IGNORE);
  CASE("send-first") MPI_Send(big, LONG, MPI_DOUBLE, (rank + 1) % ranks, 0, WORLD);
  CASE("skip-barrier") if (!last) together();
  CASE("test-late") polls(1, 0);
  CASE("probe-late") polls(1, 1);
  CASE("test-in-vain") polls(0, 0);
  CASE("probe-in-vain") polls(0, 1);
  CASE("gives-up") gives_up();
  CASE("times-out") times_out(1), times_out(2), times_out(ranks);
  if (!strncmp(argv[1], "without-", 8)) untimed(argv[1] + 8);
  CASE("runaway") {
    printf("%d\n", getpid()), fflush(stdout), together();
    if (last) abort();
    for (;;) big[0] += rand();
  }
  MPI_Finalize();
}

/* Measures MPI's collectives at their root, one rank to a node, and writes sw26010pro-collectives.csv. */
#include <crts.h>
#include <mpi.h>

enum { MOST_RANKS = 256, SMALL = 8, LARGE = 64 << 10 };
static char whole[MOST_RANKS * LARGE], other[MOST_RANKS * LARGE];
static int rank, ranks, counts[MOST_RANKS], starts[MOST_RANKS];
static FILE *out;

/* After names the earlier call, if any, that has connected every rank to every other. */
#define MEASURE(after, name, bytes, call)                                               \
  do {                                                                                  \
    MPI_Barrier(MPI_COMM_WORLD);                                                        \
    unsigned long start = CRTS_time_cycle();                                            \
    call;                                                                               \
    unsigned long cycles = CRTS_time_cycle() - start;                                   \
    if (rank == 0) fprintf(out, "%s,%s,%d,%d,%lu\n", after, name, ranks, bytes, cycles); \
  } while (0)

static void measure(const char *after, int piece) {
  const int all = ranks * piece;
  MPI_Comm world = MPI_COMM_WORLD;
  for (int i = 0; i < ranks; i++) counts[i] = piece, starts[i] = i * piece;
  MEASURE(after, "alltoallv", all,
          MPI_Alltoallv(whole, counts, starts, MPI_BYTE, other, counts, starts, MPI_BYTE, world));
  MEASURE("alltoallv", "bcast", all, MPI_Bcast(whole, all, MPI_BYTE, 0, world));
  MEASURE("alltoallv", "scatter", all, MPI_Scatter(whole, piece, MPI_BYTE, other, piece, MPI_BYTE, 0, world));
  MEASURE("alltoallv", "gather", all, MPI_Gather(other, piece, MPI_BYTE, whole, piece, MPI_BYTE, 0, world));
  MEASURE("alltoallv", "gatherv", all, MPI_Gatherv(other, piece, MPI_BYTE, whole, counts, starts, MPI_BYTE, 0, world));
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  if (rank == 0) {
    out = fopen("sw26010pro-collectives.csv", "w");
    if (!out || ranks < 2 || ranks > MOST_RANKS) {
      fprintf(stderr, "this needs 2 to %d ranks, and a folder that it can write to\n", MOST_RANKS);
      MPI_Abort(MPI_COMM_WORLD, 1);
    }
    fputs("after,calls,ranks,bytes,cycles\n", out);
  }
  MPI_Barrier(MPI_COMM_WORLD);
  measure("barrier", SMALL);
  measure("alltoallv", LARGE);
  MPI_Finalize();
  return rank == 0 && fclose(out) != 0;
}

// Collectives. A blocking one is its non-blocking form and a wait, in which the simulator can watch for a deadlock.

static struct description moves(enum pattern pattern, int root, int64_t bytes, struct span read, struct span written) {
  return (struct description){
      .kind = COLLECTIVE, .pattern = pattern, .peer = root, .bytes = bytes, .read = read, .written = written};
}

static const struct span none;

#define COLLECTIVE(blocking, immediate, parameters, arguments)                            \
  static struct description describe_##blocking parameters;                               \
  static int start_##blocking(struct operation *op, LIST parameters) {                    \
    TRY(START(op, PMPI_##immediate, LIST arguments));                                     \
    struct description about = moves(ROLL_CALL, 0, 0, none, none);                        \
    if (is_inter(comm)) swrun_call("mpi.other", "MPI_" #blocking " between groups");      \
    else about = describe_##blocking arguments;                                           \
    about.group = number_of(comm);                                                        \
    begin(op, comm, about);                                                               \
    return MPI_SUCCESS;                                                                   \
  }                                                                                       \
  TIMED(blocking, parameters, arguments) {                                                \
    struct operation op = {0};                                                            \
    TRY(start_##blocking(&op, LIST arguments));                                           \
    return complete(&op, MPI_STATUS_IGNORE);                                              \
  }                                                                                       \
  TIMED(immediate, (LIST parameters, MPI_Request *request), (LIST arguments, request)) {  \
    struct operation *op = new_operation();                                               \
    return hand_out(op, start_##blocking(op, LIST arguments), request);                   \
  }                                                                                       \
  static struct description describe_##blocking parameters

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter" // a description needs few of a call's arguments

COLLECTIVE(Barrier, Ibarrier, (MPI_Comm comm), (comm)) { return moves(ALL_COMBINE, 0, 0, none, none); }

COLLECTIVE(Bcast, Ibcast, (void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm),
           (buffer, count, type, root, comm)) {
  struct span data = span_of(buffer, count, type);
  return moves(BROADCAST, root, bytes_of(count, type), data, rank_in(comm) == root ? none : data);
}

#define OPERANDS const void *from, void *into, int count, MPI_Datatype type, MPI_Op how
#define COMBINED from, into, count, type, how

COLLECTIVE(Reduce, Ireduce, (OPERANDS, int root, MPI_Comm comm), (COMBINED, root, comm)) {
  return moves(REDUCE, root, bytes_of(count, type), span_of(from, count, type),
               rank_in(comm) == root ? span_of(into, count, type) : none);
}

#define COMBINES(blocking, immediate)                                                                            \
  COLLECTIVE(blocking, immediate, (OPERANDS, MPI_Comm comm), (COMBINED, comm)) {                                 \
    return moves(ALL_COMBINE, 0, bytes_of(count, type), span_of(from, count, type), span_of(into, count, type)); \
  }

COMBINES(Allreduce, Iallreduce)
COMBINES(Scan, Iscan)
COMBINES(Exscan, Iexscan)

static int64_t total(const int counts[], MPI_Comm comm) {
  int64_t sum = 0;
  for (int i = size_of(comm); i--;) sum += counts[i];
  return sum;
}

// A buffer that holds a part for each rank.
static struct span parts(const void *buffer, int count, MPI_Datatype type, MPI_Comm comm) {
  return span_of(buffer, (int64_t)count * size_of(comm), type);
}

COLLECTIVE(Reduce_scatter_block, Ireduce_scatter_block, (OPERANDS, MPI_Comm comm), (COMBINED, comm)) {
  return moves(ALL_GATHER, 0, bytes_of(count, type) * size_of(comm), parts(from, count, type, comm),
               span_of(into, count, type));
}

COLLECTIVE(Reduce_scatter, Ireduce_scatter,
           (const void *from, void *into, const int counts[], MPI_Datatype type, MPI_Op how, MPI_Comm comm),
           (from, into, counts, type, how, comm)) {
  int64_t count = total(counts, comm);
  return moves(ALL_GATHER, 0, bytes_of(count, type), span_of(from, count, type),
               span_of(into, counts[rank_in(comm)], type));
}

#define FROM const void *from, int count, MPI_Datatype type
#define FROM_EACH const void *from, const int count[], const int starts[], MPI_Datatype type
#define INTO void *into, int room, MPI_Datatype into_type
#define INTO_EACH void *into, const int room[], const int places[], MPI_Datatype into_type

COLLECTIVE(Gather, Igather, (FROM, INTO, int root, MPI_Comm comm),
           (from, count, type, into, room, into_type, root, comm)) {
  if (rank_in(comm) != root) return moves(GATHER, root, bytes_of(count, type), span_of(from, count, type), none);
  return moves(GATHER, root, bytes_of(room, into_type) * size_of(comm), span_of(from, count, type),
               parts(into, room, into_type, comm));
}

COLLECTIVE(Gatherv, Igatherv, (FROM, INTO_EACH, int root, MPI_Comm comm),
           (from, count, type, into, room, places, into_type, root, comm)) {
  return moves(GATHER, root, rank_in(comm) == root ? bytes_of(total(room, comm), into_type) : bytes_of(count, type),
               span_of(from, count, type), none);
}

COLLECTIVE(Scatter, Iscatter, (FROM, INTO, int root, MPI_Comm comm),
           (from, count, type, into, room, into_type, root, comm)) {
  if (rank_in(comm) != root)
    return moves(SCATTER, root, bytes_of(room, into_type), none, span_of(into, room, into_type));
  return moves(SCATTER, root, bytes_of(count, type) * size_of(comm), parts(from, count, type, comm),
               span_of(into, room, into_type));
}

COLLECTIVE(Scatterv, Iscatterv, (FROM_EACH, INTO, int root, MPI_Comm comm),
           (from, count, starts, type, into, room, into_type, root, comm)) {
  return moves(SCATTER, root, rank_in(comm) == root ? bytes_of(total(count, comm), type) : bytes_of(room, into_type),
               none, span_of(into, room, into_type));
}

COLLECTIVE(Allgather, Iallgather, (FROM, INTO, MPI_Comm comm), (from, count, type, into, room, into_type, comm)) {
  return moves(ALL_GATHER, 0, bytes_of(room, into_type) * size_of(comm), span_of(from, count, type),
               parts(into, room, into_type, comm));
}

COLLECTIVE(Allgatherv, Iallgatherv, (FROM, INTO_EACH, MPI_Comm comm),
           (from, count, type, into, room, places, into_type, comm)) {
  return moves(ALL_GATHER, 0, bytes_of(total(room, comm), into_type), span_of(from, count, type), none);
}

COLLECTIVE(Alltoall, Ialltoall, (FROM, INTO, MPI_Comm comm), (from, count, type, into, room, into_type, comm)) {
  return moves(ALL_TO_ALL, 0, bytes_of(room, into_type) * size_of(comm), parts(from, count, type, comm),
               parts(into, room, into_type, comm));
}

COLLECTIVE(Alltoallv, Ialltoallv, (FROM_EACH, INTO_EACH, MPI_Comm comm),
           (from, count, starts, type, into, room, places, into_type, comm)) {
  int64_t sent = from == MPI_IN_PLACE ? 0 : bytes_of(total(count, comm), type),
          received = bytes_of(total(room, comm), into_type);
  return moves(ALL_TO_ALL, 0, sent > received ? sent : received, none, none);
}

#pragma GCC diagnostic pop

// Making a communicator costs a barrier of its parent.
static int made(int error, MPI_Comm *fresh) {
  if (!error && *fresh != MPI_COMM_NULL) introduce(*fresh, true);
  return error;
}

#define MAKES(name, parameters, arguments)                                  \
  TIMED(name, (LIST parameters, MPI_Comm *fresh), (LIST arguments, fresh)) { \
    TRY(meet_in(comm));                                                     \
    return made(PMPI_##name(LIST arguments, fresh), fresh);                 \
  }

MAKES(Comm_dup, (MPI_Comm comm), (comm))
MAKES(Comm_dup_with_info, (MPI_Comm comm, MPI_Info info), (comm, info))
MAKES(Comm_split, (MPI_Comm comm, int colour, int key), (comm, colour, key))
MAKES(Comm_create, (MPI_Comm comm, MPI_Group group), (comm, group))
MAKES(Cart_create, (MPI_Comm comm, int rank, const int sizes[], const int periodic[], int reorder),
      (comm, rank, sizes, periodic, reorder))
MAKES(Cart_sub, (MPI_Comm comm, const int kept[]), (comm, kept))

// Ranks share memory if they are on one simulated chip, and on one host.
TIMED(Comm_split_type, (MPI_Comm comm, int type, int key, MPI_Info info, MPI_Comm *fresh),
      (comm, type, key, info, fresh)) {
  MPI_Comm host;
  TRY(meet_in(comm));
  TRY(PMPI_Comm_split_type(comm, type, key, info, &host));
  *fresh = host;
  if (host == MPI_COMM_NULL) return MPI_SUCCESS;
  TRY(made(PMPI_Comm_split(host, swrun_call("mpi.chip"), key, fresh), fresh));
  return PMPI_Comm_free(&host);
}

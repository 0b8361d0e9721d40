// An operation: a send, a receive or a collective that is under way.

// These enumerations and struct description are mirrored in package mpi.
enum kind { UNTIMED, EAGER_SEND, MEETING_SEND, RECEIVE, COLLECTIVE };
enum pattern { ALL_COMBINE, ALL_GATHER, ALL_TO_ALL, BROADCAST, SCATTER, REDUCE, GATHER, ROLL_CALL };
enum { ANY = -1 };

struct span {
  uint64_t address, bytes;
};

struct description {
  int64_t kind, group, peer, tag, bytes, pattern; // a collective's peer is its root
  struct span read, written;
};

enum mode { STANDARD, BUFFERED, COPIED, SYNCHRONOUS, RECEIVING };

struct transfer {
  enum mode mode;
  const void *buffer;
  int count;
  MPI_Datatype type;
  int peer, tag;
  MPI_Comm comm;
};

// A call of the library that starts a request, and that has yet to be made.
enum { MOST_ARGUMENTS = 10 };
struct postponed {
  int (*function)(long, long, long, long, long, long, long, long, long, long);
  long arguments[MOST_ARGUMENTS];
};

struct operation {
  struct description about;
  MPI_Request real;
  MPI_Request handle; // what the program holds; the library's own need not be unique
  MPI_Status status;
  int error;
  MPI_Comm comm;
  enum cause cause;
  struct postponed call;
  bool finished;   // in the library
  bool collected;  // in simulated time too
  bool active;     // until the program has been told
  bool foreign;    // an untimed call started it, and the program holds the real request
  bool persistent; // and then it repeats this:
  struct transfer transfer;
};

static int64_t bytes_of(int64_t count, MPI_Datatype type) {
  MPI_Count size = 0;
  if (count > 0) PMPI_Type_size_x(type, &size);
  return count * size;
}

// The memory of a buffer, or nothing if it has gaps.
static struct span span_of(const void *buffer, int64_t count, MPI_Datatype type) {
  if (buffer == MPI_IN_PLACE || count <= 0) return (struct span){0};
  MPI_Aint lower, extent, start, reach;
  PMPI_Type_get_extent(type, &lower, &extent);
  PMPI_Type_get_true_extent(type, &start, &reach);
  bool solid = reach == bytes_of(1, type) && (count == 1 || extent == reach);
  return solid ? (struct span){(uint64_t)buffer + start, count * reach} : (struct span){0};
}

// All the arguments are integers or pointers, so any can pass for a long.
static int postpone(struct operation *op, void *function, ...) {
  va_list arguments;
  va_start(arguments, function);
  for (int i = 0; i < MOST_ARGUMENTS; i++) op->call.arguments[i] = va_arg(arguments, long);
  va_end(arguments);
  op->call.function = function;
  op->real = MPI_REQUEST_NULL;
  postponed_calls++;
  return MPI_SUCCESS;
}

// Starts the operation in the library, now or when the simulator says.
#define START(op, function, ...) \
  (may_fail ? postpone(op, function, __VA_ARGS__, &(op)->real) : function(__VA_ARGS__, &(op)->real))

// Returns whether the operation had a postponed call.
static bool drop_call(struct operation *op) {
  bool had = op->call.function;
  postponed_calls -= had;
  op->call.function = NULL;
  return had;
}

// For the simulator: makes the postponed call. A receive is for the one message of this source and tag.
static void operation_begin(struct operation *op, int source, int tag) {
  enum { SOURCE = 3, TAG };
  struct postponed call = op->call;
  long *a = call.arguments;
  if (!drop_call(op)) return;
  if (op->about.kind == RECEIVE) a[SOURCE] = source, a[TAG] = tag;
  PARKED(op->error = call.function(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9]));
}

// For the simulator too.
static void operation_fail(struct operation *op, enum cause cause) {
  if (drop_call(op)) op->status = (MPI_Status){.MPI_SOURCE = MPI_ANY_SOURCE, .MPI_TAG = MPI_ANY_TAG};
  op->cause = cause;
  op->finished = true;
  op->error = op->status.MPI_ERROR = code_of(cause);
}

static void begin(struct operation *op, MPI_Comm comm, struct description about) {
  op->about = about;
  op->comm = comm;
  op->cause = NO_CAUSE;
  op->error = MPI_SUCCESS;
  op->active = true;
  op->finished = op->collected = false;
  swrun_call("mpi.start", op);
}

// For the simulator: 0 until the library has finished, and then a receive's source and tag.
static uint64_t operation_test(struct operation *op) {
  int finished = op->finished;
  PARKED(if (!finished) op->error = PMPI_Test(&op->real, &finished, &op->status));
  op->finished = finished || op->error;
  return op->finished ? 1ul << 63 | (uint64_t)op->status.MPI_SOURCE << 32 | (uint32_t)op->status.MPI_TAG : 0;
}

static int report(struct operation *op, MPI_Status *status) {
  if (status != MPI_STATUS_IGNORE) *status = op->status;
  op->active = false;
  return fail_in(op->comm, op->cause) ?: op->error;
}

static int complete(struct operation *op, MPI_Status *status) {
  swrun_call("mpi.await-all", &op, 1, true);
  return report(op, status);
}

static void *by_handle; // a tree of the operations that the program holds

static int compare_handles(const void *a, const void *b) {
  MPI_Request x = ((const struct operation *)a)->handle, y = ((const struct operation *)b)->handle;
  return (x > y) - (x < y);
}

static struct operation *find(MPI_Request handle) {
  struct operation **found = tfind(&(struct operation){.handle = handle}, &by_handle, compare_handles);
  return found ? *found : NULL;
}

static struct operation *new_operation(void) {
  struct operation *op = __libc_malloc(sizeof *op);
  *op = (struct operation){.real = MPI_REQUEST_NULL};
  return op;
}

// Gives the program a request that stands for the operation, if that has started well.
static int hand_out(struct operation *op, int error, MPI_Request *request) {
  if (error) {
    __libc_free(op);
    return error;
  }
  PMPI_Recv_init(NULL, 0, MPI_BYTE, 0, 0, wire, &op->handle); // never started
  tsearch(op, &by_handle, compare_handles);
  *request = op->handle;
  return MPI_SUCCESS;
}

static void withdraw(struct operation *op, MPI_Request *request) {
  tdelete(op, &by_handle, compare_handles);
  if (op->foreign) *request = op->real;
  else PMPI_Request_free(request);
}

// The members of a group wait for each other, with nothing for the library to do. An error goes to comm's handler.
static int meet(MPI_Comm comm, int64_t group, enum pattern pattern) {
  struct operation op = {.real = MPI_REQUEST_NULL};
  begin(&op, comm, (struct description){.kind = COLLECTIVE, .group = group, .pattern = pattern});
  return complete(&op, MPI_STATUS_IGNORE);
}

static int meet_in_as(MPI_Comm comm, enum pattern pattern) {
  return comm == MPI_COMM_NULL ? MPI_SUCCESS : meet(comm, number_of(comm), is_inter(comm) ? ROLL_CALL : pattern);
}

static int meet_in(MPI_Comm comm) { return meet_in_as(comm, ALL_COMBINE); }

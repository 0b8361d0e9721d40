// Waits and tests.

// Takes over a request that an untimed call has started.
static struct operation *adopt(MPI_Request request, struct description about) {
  struct operation *op = new_operation();
  op->real = op->handle = request;
  op->foreign = true;
  tsearch(op, &by_handle, compare_handles);
  begin(op, MPI_COMM_WORLD, about);
  return op;
}

// The active operation of a request, or NULL.
static struct operation *operation_of(MPI_Request request) {
  if (request == MPI_REQUEST_NULL) return NULL;
  struct operation *op = find(request);
  if (!op) op = adopt(request, (struct description){.kind = UNTIMED});
  return op->active ? op : NULL;
}

static int empty_status(MPI_Status *status) { return PMPI_Wait(&(MPI_Request){MPI_REQUEST_NULL}, status); }

// Tells the program of a request that has completed.
static int retire(MPI_Request *request, MPI_Status *status) {
  struct operation *op = find(*request);
  if (!op || !op->active) return empty_status(status);
  int error = report(op, status);
  if (!op->persistent) {
    withdraw(op, request);
    __libc_free(op);
  }
  return error;
}

static bool await_all(int count, MPI_Request requests[], bool blocking) {
  struct operation **ops = __libc_malloc(count * sizeof *ops);
  int open = 0;
  for (int i = 0; i < count; i++) {
    ops[open] = operation_of(requests[i]);
    if (ops[open] && !ops[open]->collected) open++;
  }
  bool done = swrun_call("mpi.await-all", ops, open, blocking);
  while (done && open) ops[--open]->collected = true;
  __libc_free(ops);
  return done;
}

static int finish_one(MPI_Request *request, bool blocking, int *done, MPI_Status *status) {
  return (*done = await_all(1, request, blocking)) ? retire(request, status) : MPI_SUCCESS;
}

static int finish_all(int count, MPI_Request requests[], bool blocking, int *done, MPI_Status statuses[]) {
  int result = MPI_SUCCESS;
  *done = await_all(count, requests, blocking);
  for (int i = 0; *done && i < count; i++) {
    MPI_Status status;
    status.MPI_ERROR = retire(&requests[i], &status);
    if (status.MPI_ERROR) result = MPI_ERR_IN_STATUS;
    if (statuses != MPI_STATUSES_IGNORE) statuses[i] = status;
  }
  return result;
}

static int finish_any(int count, MPI_Request requests[], bool blocking, int *index, int *done, MPI_Status *status) {
  struct operation **ops = __libc_malloc(count * sizeof *ops);
  int active = 0, first = ANY;
  for (int i = 0; i < count; i++) {
    active += (ops[i] = operation_of(requests[i])) != NULL;
    if (ops[i] && ops[i]->collected) first = i;
  }
  if (active && first == ANY) first = swrun_call("mpi.await-any", ops, count, blocking);
  __libc_free(ops);
  *index = first == ANY ? MPI_UNDEFINED : first;
  *done = !active || first != ANY;
  return first == ANY ? empty_status(status) : retire(&requests[first], status);
}

// "Some" is the earliest one, and all others that are over by then.
static int finish_some(int count, MPI_Request requests[], bool blocking, int *finished, int indices[],
                       MPI_Status statuses[]) {
  int first, done, result = MPI_SUCCESS;
  MPI_Status earliest;
  earliest.MPI_ERROR = finish_any(count, requests, blocking, &first, &done, &earliest);
  *finished = first == MPI_UNDEFINED && done ? MPI_UNDEFINED : 0;
  for (int i = 0; first != MPI_UNDEFINED && i < count; i++) {
    MPI_Status status = earliest;
    if (i != first) {
      struct operation *op = operation_of(requests[i]);
      if (!op || !(op->collected || swrun_call("mpi.collect-if-over", op))) continue;
      status.MPI_ERROR = retire(&requests[i], &status);
    }
    if (status.MPI_ERROR) result = MPI_ERR_IN_STATUS;
    if (statuses != MPI_STATUSES_IGNORE) statuses[*finished] = status;
    indices[(*finished)++] = i;
  }
  return result;
}

#define REQUESTS int count, MPI_Request requests[]

TIMED(Wait, (MPI_Request *request, MPI_Status *status), (request, status)) {
  return finish_one(request, true, &(int){0}, status);
}
TIMED(Test, (MPI_Request *request, int *done, MPI_Status *status), (request, done, status)) {
  return finish_one(request, false, done, status);
}

TIMED(Waitall, (REQUESTS, MPI_Status *statuses), (count, requests, statuses)) {
  return finish_all(count, requests, true, &(int){0}, statuses);
}
TIMED(Testall, (REQUESTS, int *done, MPI_Status *statuses), (count, requests, done, statuses)) {
  return finish_all(count, requests, false, done, statuses);
}

TIMED(Waitany, (REQUESTS, int *index, MPI_Status *status), (count, requests, index, status)) {
  return finish_any(count, requests, true, index, &(int){0}, status);
}
TIMED(Testany, (REQUESTS, int *index, int *done, MPI_Status *status), (count, requests, index, done, status)) {
  return finish_any(count, requests, false, index, done, status);
}

TIMED(Waitsome, (REQUESTS, int *finished, int indices[], MPI_Status *statuses),
      (count, requests, finished, indices, statuses)) {
  return finish_some(count, requests, true, finished, indices, statuses);
}
TIMED(Testsome, (REQUESTS, int *finished, int indices[], MPI_Status *statuses),
      (count, requests, finished, indices, statuses)) {
  return finish_some(count, requests, false, finished, indices, statuses);
}

TIMED(Request_get_status, (MPI_Request request, int *done, MPI_Status *status), (request, done, status)) {
  struct operation *op = find(request);
  if (!op || op->foreign || !op->active)
    return PMPI_Request_get_status(op && op->foreign ? op->real : request, done, status);
  *done = await_all(1, &request, false);
  if (*done && status != MPI_STATUS_IGNORE) *status = op->status;
  return MPI_SUCCESS;
}

LOCAL(Request_free, (MPI_Request *request), (request)) {
  struct operation *op = find(*request);
  if (!op) return PMPI_Request_free(request);
  if (op->persistent && op->transfer.count > 0) PMPI_Type_free(&op->transfer.type);
  if (op->persistent) let_go(op->transfer.comm);
  bool foreign = op->foreign, still_needed = op->active && !op->collected && swrun_call("mpi.abandon", op);
  withdraw(op, request);
  if (!still_needed) __libc_free(op);
  return foreign && *request != MPI_REQUEST_NULL ? PMPI_Request_free(request) : MPI_SUCCESS;
}

// Only a receive can be cancelled; a send goes ahead, as MPI allows.
TIMED(Cancel, (MPI_Request *request), (request)) {
  struct operation *op = find(*request);
  if (!op || op->foreign) return PMPI_Cancel(request);
  if (!op->active || op->finished || op->about.kind != RECEIVE) return MPI_SUCCESS;
  if (drop_call(op)) TRY(PMPI_Irecv(NULL, 0, MPI_BYTE, 0, UNUSED_TAG, wire, &op->real)); // for its status
  TRY(PMPI_Cancel(&op->real));
  while (!operation_test(op)) wire_rest(0);
  int cancelled;
  PMPI_Test_cancelled(&op->status, &cancelled);
  swrun_call("mpi.cancel", op, cancelled);
  return MPI_SUCCESS;
}

// Point to point.

static int64_t eager_bytes; // the simulator gives it at the start
static bool copies_sends;   // so that the library never reads the program's buffer after the call

static int64_t or_any(int value, int any) { return value == any ? ANY : value; }

// The chip's limit, and not the library's, decides which sends wait for their receive.
static int send_copy(struct transfer t) {
  int room, used = 0;
  TRY(PMPI_Pack_size(t.count, t.type, t.comm, &room));
  struct parcel *parcel = new_parcel(room);
  int error = room ? PMPI_Pack(t.buffer, t.count, t.type, parcel->bytes, room, &used, t.comm) : MPI_SUCCESS;
  if (!error) error = dispatch(&data_outbox, parcel, used, t.peer, t.tag, t.comm);
  if (error) __libc_free(parcel);
  return error;
}

static int start_transfer(struct operation *op, struct transfer t) {
  struct description about = {
      .peer = or_any(t.peer, MPI_ANY_SOURCE), .tag = or_any(t.tag, MPI_ANY_TAG), .bytes = bytes_of(t.count, t.type)};
  op->real = MPI_REQUEST_NULL;
  if (t.peer == MPI_PROC_NULL) { // some libraries fill the status only in the blocking call
    TRY(PMPI_Recv(NULL, 0, MPI_BYTE, MPI_PROC_NULL, 0, t.comm, &op->status));
    begin(op, t.comm, (struct description){.kind = UNTIMED});
    op->finished = true;
    return MPI_SUCCESS;
  }
  if (t.mode == BUFFERED) TRY(check_room(about.bytes, t.comm));
  if (t.mode == RECEIVING) {
    about.kind = RECEIVE;
    if (may_fail) TRY(PMPI_Iprobe(t.peer, t.tag, t.comm, &(int){0}, MPI_STATUS_IGNORE)); // which checks them
    TRY(START(op, PMPI_Irecv, (void *)t.buffer, t.count, t.type, t.peer, t.tag, t.comm));
  } else if (t.mode == SYNCHRONOUS || (t.mode == STANDARD && about.bytes > eager_bytes)) {
    about.kind = MEETING_SEND;
    TRY(copies_sends ? send_copy(t) : PMPI_Isend(t.buffer, t.count, t.type, t.peer, t.tag, t.comm, &op->real));
  } else {
    about.kind = EAGER_SEND;
    TRY(send_copy(t));
  }
  about.group = number_of(t.comm);
  *(t.mode == RECEIVING ? &about.written : &about.read) = span_of(t.buffer, t.count, t.type);
  begin(op, t.comm, about);
  return MPI_SUCCESS;
}

static int transfer_now(struct transfer t, MPI_Status *status) {
  struct operation op = {0};
  TRY(start_transfer(&op, t));
  return complete(&op, status);
}

static int transfer_soon(struct transfer t, MPI_Request *request) {
  struct operation *op = new_operation();
  return hand_out(op, start_transfer(op, t), request);
}

static int transfer_later(struct transfer t, MPI_Request *request) {
  struct operation *op = new_operation();
  op->persistent = true;
  op->transfer = t;
  hold(t.comm);
  if (t.count > 0) TRY(PMPI_Type_dup(t.type, &op->transfer.type)); // the program may free its own
  return hand_out(op, MPI_SUCCESS, request);
}

#define TRANSFER void *buffer, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm
#define TRANSFERRED buffer, count, type, peer, tag, comm
#define AS(mode) ((struct transfer){mode, TRANSFERRED})

#define SENDS(blocking, immediate, mode) \
  TIMED(blocking, (const TRANSFER), (TRANSFERRED)) { return transfer_now(AS(mode), MPI_STATUS_IGNORE); } \
  TIMED(immediate, (const TRANSFER, MPI_Request *request), (TRANSFERRED, request)) { \
    return transfer_soon(AS(mode), request); \
  } \
  LOCAL(blocking##_init, (const TRANSFER, MPI_Request *request), (TRANSFERRED, request)) { \
    return transfer_later(AS(mode), request); \
  }

SENDS(Send, Isend, STANDARD)
SENDS(Rsend, Irsend, STANDARD)
SENDS(Bsend, Ibsend, BUFFERED)
SENDS(Ssend, Issend, SYNCHRONOUS)

TIMED(Recv, (TRANSFER, MPI_Status *status), (TRANSFERRED, status)) { return transfer_now(AS(RECEIVING), status); }
TIMED(Irecv, (TRANSFER, MPI_Request *request), (TRANSFERRED, request)) { return transfer_soon(AS(RECEIVING), request); }
LOCAL(Recv_init, (TRANSFER, MPI_Request *request), (TRANSFERRED, request)) {
  return transfer_later(AS(RECEIVING), request);
}

static int restart(MPI_Request *request) {
  struct operation *op = find(*request);
  return op && op->persistent ? start_transfer(op, op->transfer) : PMPI_Start(request);
}

TIMED(Start, (MPI_Request *request), (request)) { return restart(request); }

TIMED(Startall, (int count, MPI_Request requests[]), (count, requests)) {
  for (int i = 0; i < count; i++) TRY(restart(&requests[i]));
  return MPI_SUCCESS;
}

static int exchange(struct transfer out, struct transfer in, MPI_Status *status) {
  struct operation send = {0}, receive = {0}, *both[] = {&receive, &send};
  TRY(start_transfer(&send, out));
  int error = start_transfer(&receive, in);
  swrun_call("mpi.await-all", both + !!error, 2 - !!error, true);
  return error ?: report(&receive, status) ?: report(&send, MPI_STATUS_IGNORE);
}

TIMED(Sendrecv,
      (const void *buffer, int count, MPI_Datatype type, int peer, int tag, void *into, int room,
       MPI_Datatype into_type, int source, int source_tag, MPI_Comm comm, MPI_Status *status),
      (buffer, count, type, peer, tag, into, room, into_type, source, source_tag, comm, status)) {
  return exchange(AS(STANDARD), (struct transfer){RECEIVING, into, room, into_type, source, source_tag, comm}, status);
}

TIMED(Sendrecv_replace,
      (void *buffer, int count, MPI_Datatype type, int peer, int tag, int source, int source_tag, MPI_Comm comm,
       MPI_Status *status),
      (buffer, count, type, peer, tag, source, source_tag, comm, status)) {
  return exchange(AS(COPIED), (struct transfer){RECEIVING, buffer, count, type, source, source_tag, comm}, status);
}

// The simulator says which message has come by now, and the library then finds that one.
static int probe(int source, int tag, MPI_Comm comm, bool blocking, int *found, MPI_Status *status) {
  TRY(PMPI_Iprobe(source, tag, comm, found, status));
  if (source == MPI_PROC_NULL) return MPI_SUCCESS;
  uint64_t envelope =
      swrun_call("mpi.probe", number_of(comm), or_any(source, MPI_ANY_SOURCE), or_any(tag, MPI_ANY_TAG), blocking);
  *found = false;
  if (envelope == RANK_FAILED || envelope == REVOKED) return fail_in(comm, envelope);
  for (; envelope && !*found; wire_rest(0))
    TRY(PMPI_Iprobe(envelope << 1 >> 33, (int)envelope, comm, found, status));
  return MPI_SUCCESS;
}

// The whole transfer is timed here, and nothing is left for MPI_Mrecv.
static int probe_and_match(int source, int tag, MPI_Comm comm, bool blocking, int *found, MPI_Message *message,
                           MPI_Status *status) {
  struct operation op = {0};
  TRY(probe(source, tag, comm, blocking, found, &op.status));
  if (!*found) return MPI_SUCCESS;
  if (source == MPI_PROC_NULL) return PMPI_Mprobe(source, tag, comm, message, status);
  TRY(PMPI_Mprobe(op.status.MPI_SOURCE, op.status.MPI_TAG, comm, message, &op.status));
  begin(&op, comm,
        (struct description){
            .kind = RECEIVE, .group = number_of(comm), .peer = op.status.MPI_SOURCE, .tag = op.status.MPI_TAG});
  op.finished = true;
  return complete(&op, status);
}

TIMED(Probe, (int source, int tag, MPI_Comm comm, MPI_Status *status), (source, tag, comm, status)) {
  return probe(source, tag, comm, true, &(int){0}, status);
}

TIMED(Iprobe, (int source, int tag, MPI_Comm comm, int *found, MPI_Status *status),
      (source, tag, comm, found, status)) {
  return probe(source, tag, comm, false, found, status);
}

TIMED(Mprobe, (int source, int tag, MPI_Comm comm, MPI_Message *message, MPI_Status *status),
      (source, tag, comm, message, status)) {
  return probe_and_match(source, tag, comm, true, &(int){0}, message, status);
}

TIMED(Improbe, (int source, int tag, MPI_Comm comm, int *found, MPI_Message *message, MPI_Status *status),
      (source, tag, comm, found, message, status)) {
  return probe_and_match(source, tag, comm, false, found, message, status);
}

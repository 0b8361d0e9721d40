// The channel on which the ranks' simulators talk, and sends that nobody waits for.

static MPI_Comm wire;
enum { SHRINKING_TAG = 1, UNUSED_TAG }; // a notice has 0

// Copies that are on their way.
struct parcel {
  struct parcel *next;
  MPI_Request request;
  char bytes[];
};

static struct outbox {
  struct parcel *first, *last;
} wire_outbox, data_outbox;

static struct parcel *new_parcel(size_t bytes) { return __libc_malloc(sizeof(struct parcel) + bytes); }

static void tidy(struct outbox *box) {
  for (int sent; box->first && !PMPI_Test(&box->first->request, &sent, MPI_STATUS_IGNORE) && sent;) {
    struct parcel *parcel = box->first;
    box->first = parcel->next;
    __libc_free(parcel);
  }
}

static void enqueue(struct outbox *box, struct parcel *parcel) {
  parcel->next = NULL;
  *(box->first ? &box->last->next : &box->first) = parcel;
  box->last = parcel;
}

static int dispatch(struct outbox *box, struct parcel *parcel, int bytes, int to, int tag, MPI_Comm comm) {
  TRY(PMPI_Isend(parcel->bytes, bytes, MPI_PACKED, to, tag, comm, &parcel->request));
  enqueue(box, parcel);
  tidy(box);
  if (box->first) { // one for a rank that has failed would keep all those behind it
    parcel = box->first;
    box->first = parcel->next;
    enqueue(box, parcel);
  }
  return MPI_SUCCESS;
}

// The simulator calls the rest on a fiber, or once the run is over on none.
#define PARKED(statements)      \
  bool parked = swrun_park();   \
  statements;                   \
  if (parked) swrun_unpark()

static void wire_post(int to, const void *message, int bytes) {
  PARKED({
    struct parcel *parcel = new_parcel(bytes);
    memcpy(parcel->bytes, message, bytes);
    dispatch(&wire_outbox, parcel, bytes, to, 0, wire);
  });
}

static struct delivery {
  int64_t bytes;
  char message[];
} *delivery;

static bool take_delivery(void) {
  int arrived, bytes;
  MPI_Status status;
  PMPI_Iprobe(MPI_ANY_SOURCE, 0, wire, &arrived, &status);
  if (!arrived) return false;
  PMPI_Get_count(&status, MPI_PACKED, &bytes);
  delivery = __libc_realloc(delivery, sizeof *delivery + bytes);
  delivery->bytes = bytes;
  PMPI_Recv(delivery->message, bytes, MPI_PACKED, status.MPI_SOURCE, 0, wire, MPI_STATUS_IGNORE);
  return true;
}

static struct delivery *wire_poll(void) {
  PARKED(bool arrived = take_delivery());
  return arrived ? delivery : NULL;
}

// Gives the host's core to another rank. Some libraries would spin on it.
static void wire_rest(long nanoseconds) {
  PARKED(nanoseconds ? nanosleep(&(struct timespec){0, nanoseconds}, NULL) : sched_yield());
}

// Every other call goes to the library as it is, by way of entries.S.

struct function {
  void *real;
  char name[]; // with its P
};

struct function *swrun_mpi_entry; // of the call that is being made

// No call of MPI has more arguments, and all are integers or pointers.
#define WORDS long a, long b, long c, long d, long e, long f, long g, long h, long i, long j, long k, long l, long m

long swrun_mpi_forward(WORDS) {
  struct function *entry = swrun_mpi_entry;
  bool parked = swrun_park();
  if (!entry->real) entry->real = dlsym(RTLD_NEXT, entry->name);
  bool untimed = parked && swrun_call("mpi.other", entry->name + 1);
  const char *name = entry->name + strlen("PMPI_");
  const long args[] = {a, b, c, d, e, f, g, h, i, j};
  const struct meeting *meeting = untimed ? meeting_of(name) : NULL;
  long result = MPI_SUCCESS;
  if (untimed) {
    swrun_call("mpi.enter", entry->name + 1);
    result = meet_before(name, meeting, args);
  }
  if (!result) result = ((long (*)(WORDS))entry->real)(a, b, c, d, e, f, g, h, i, j, k, l, m);
  if (!(int)result) tell_after(meeting, args);
  if (untimed) swrun_call("mpi.leave");
  if (parked) swrun_unpark();
  if (untimed) raise_failure();
  return result;
}

// The errors of a run in which ranks may fail, which the library knows nothing of.

// In such a run the library gets a receive or a collective only once the simulator knows that it will end.
static bool may_fail;

// Mirrored in package mpi.
enum cause { NO_CAUSE, RANK_FAILED, REVOKED };

static struct failure {
  MPI_Comm comm;
  int code;
} unraised;

static int code_of(enum cause cause) {
  return cause == RANK_FAILED ? MPIX_ERR_PROC_FAILED : cause == REVOKED ? MPIX_ERR_REVOKED : MPI_SUCCESS;
}

static int fail_in(MPI_Comm comm, enum cause cause) {
  if (cause) unraised = (struct failure){comm, code_of(cause)};
  return code_of(cause);
}

// This comes last in a call, for the program's handler makes calls of its own.
static void raise_failure(void) {
  struct failure failure = unraised;
  unraised.code = MPI_SUCCESS;
  if (failure.code) REAL(Comm_call_errhandler)(failure.comm, failure.code);
}

// The calls of user-level failure mitigation (ULFM), which the library need not have.

// Mirrored in package mpi.
struct failures {
  int32_t known, acknowledged, flag;
};

static int *failed_ranks(void) { // in the world, as the latest request has listed them
  static int *ranks;
  return ranks = ranks ?: __libc_malloc(size_of(wire) * sizeof *ranks);
}

static struct failures acknowledge(MPI_Comm comm, int most) {
  struct failures found;
  swrun_call("mpi.acknowledge", number_of(comm), &found, failed_ranks(), most);
  return found;
}

static enum cause agree(MPI_Comm comm, int flag, struct failures *found) {
  return swrun_call("mpi.agree", number_of(comm), found, failed_ranks(), flag);
}

static int list_failed(int count, MPI_Group *group) { return PMPI_Group_incl(world, count, failed_ranks(), group); }

#define EXTENSION(name, parameters, arguments)                        \
  static int serve_##name parameters;                                 \
  __attribute__((visibility("default"))) int MPIX_##name parameters { \
    if (!swrun_park()) return MPI_ERR_OTHER;                          \
    swrun_call("mpi.enter", "MPIX_" #name);                           \
    int error = serve_##name arguments;                               \
    swrun_call("mpi.leave");                                          \
    swrun_unpark();                                                   \
    raise_failure();                                                  \
    return error;                                                     \
  }                                                                   \
  static int serve_##name parameters

EXTENSION(Comm_get_failed, (MPI_Comm comm, MPI_Group *failed), (comm, failed)) {
  return list_failed(acknowledge(comm, 0).known, failed);
}

EXTENSION(Comm_ack_failed, (MPI_Comm comm, int most, int *acknowledged), (comm, most, acknowledged)) {
  *acknowledged = acknowledge(comm, most).acknowledged;
  return MPI_SUCCESS;
}

EXTENSION(Comm_failure_ack, (MPI_Comm comm), (comm)) { return serve_Comm_ack_failed(comm, INT_MAX, &(int){0}); }

EXTENSION(Comm_failure_get_acked, (MPI_Comm comm, MPI_Group *failed), (comm, failed)) {
  return list_failed(acknowledge(comm, 0).acknowledged, failed);
}

EXTENSION(Comm_agree, (MPI_Comm comm, int *flag), (comm, flag)) {
  struct failures found;
  enum cause cause = agree(comm, *flag, &found);
  *flag = found.flag;
  return fail_in(comm, cause);
}

EXTENSION(Comm_revoke, (MPI_Comm comm), (comm)) { return swrun_call("mpi.revoke", number_of(comm)); }

EXTENSION(Comm_is_revoked, (MPI_Comm comm, int *flag), (comm, flag)) {
  *flag = swrun_call("mpi.is-revoked", number_of(comm));
  return MPI_SUCCESS;
}

// The library makes it from the wire, where none of the program's messages can be in its way.
EXTENSION(Comm_shrink, (MPI_Comm comm, MPI_Comm *fresh), (comm, fresh)) {
  struct failures found;
  MPI_Group all, failed, living;
  MPI_Errhandler handler;
  agree(comm, 0, &found);
  TRY(PMPI_Comm_group(comm, &all));
  TRY(list_failed(found.known, &failed));
  TRY(PMPI_Group_difference(all, failed, &living));
  TRY(made(PMPI_Comm_create_group(wire, living, SHRINKING_TAG, fresh), fresh));
  TRY(PMPI_Comm_get_errhandler(comm, &handler));
  TRY(PMPI_Comm_set_errhandler(*fresh, handler));
  if (found.known) PMPI_Group_free(&failed);
  return PMPI_Errhandler_free(&handler) ?: PMPI_Group_free(&all) ?: PMPI_Group_free(&living);
}

// Fortran's names for them.

static MPI_Comm from_fortran(const MPI_Fint *comm) { return PMPI_Comm_f2c(*comm); }

#define IN_FORTRAN(name, ...) \
  __attribute__((visibility("default"))) void mpix_comm_##name##_(const MPI_Fint *comm, ##__VA_ARGS__, MPI_Fint *error)

IN_FORTRAN(get_failed, MPI_Fint *failed) {
  MPI_Group group = MPI_GROUP_NULL;
  *error = MPIX_Comm_get_failed(from_fortran(comm), &group);
  *failed = PMPI_Group_c2f(group);
}

IN_FORTRAN(failure_get_acked, MPI_Fint *failed) {
  MPI_Group group = MPI_GROUP_NULL;
  *error = MPIX_Comm_failure_get_acked(from_fortran(comm), &group);
  *failed = PMPI_Group_c2f(group);
}

IN_FORTRAN(shrink, MPI_Fint *fresh) {
  MPI_Comm made = MPI_COMM_NULL;
  *error = MPIX_Comm_shrink(from_fortran(comm), &made);
  *fresh = PMPI_Comm_c2f(made);
}

IN_FORTRAN(ack_failed, const int *most, int *count) { *error = MPIX_Comm_ack_failed(from_fortran(comm), *most, count); }
IN_FORTRAN(failure_ack) { *error = MPIX_Comm_failure_ack(from_fortran(comm)); }
IN_FORTRAN(agree, int *flag) { *error = MPIX_Comm_agree(from_fortran(comm), flag); }
IN_FORTRAN(revoke) { *error = MPIX_Comm_revoke(from_fortran(comm)); }
IN_FORTRAN(is_revoked, int *flag) { *error = MPIX_Comm_is_revoked(from_fortran(comm), flag); }

// Communicators, as the simulator knows them: by a number, and their members' ranks in the world.

static int number_key;
static MPI_Group world;

// Frees the group. The caller frees the list.
static int *members_of(MPI_Group group, int *size) {
  PMPI_Group_size(group, size);
  int *ranks = __libc_malloc(2 * *size * sizeof *ranks), *own = ranks + *size;
  for (int i = 0; i < *size; i++) own[i] = i;
  PMPI_Group_translate_ranks(group, *size, own, world, ranks);
  PMPI_Group_free(&group);
  return ranks;
}

// A fresh group is told apart from earlier ones with the same members.
static int64_t introduce_group(MPI_Group local, MPI_Group remote, bool fresh) {
  int size, remote_size = 0;
  int *members = members_of(local, &size), *others = remote == MPI_GROUP_NULL ? NULL : members_of(remote, &remote_size);
  int64_t number = swrun_call("mpi.group", members, size, others, remote_size, fresh);
  __libc_free(members);
  __libc_free(others);
  return number;
}

static bool is_inter(MPI_Comm comm) {
  int inter = 0;
  PMPI_Comm_test_inter(comm, &inter);
  return inter;
}

static int64_t introduce(MPI_Comm comm, bool fresh) {
  MPI_Group local, remote = MPI_GROUP_NULL;
  PMPI_Comm_group(comm, &local);
  if (is_inter(comm)) PMPI_Comm_remote_group(comm, &remote);
  int64_t number = introduce_group(local, remote, fresh);
  PMPI_Comm_set_attr(comm, number_key, (void *)number);
  return number;
}

static int64_t number_of(MPI_Comm comm) {
  void *number;
  int known = 0;
  PMPI_Comm_get_attr(comm, number_key, &number, &known);
  return known ? (int64_t)number : introduce(comm, false);
}

static int rank_in(MPI_Comm comm) {
  int rank = 0;
  PMPI_Comm_rank(comm, &rank);
  return rank;
}

static int size_of(MPI_Comm comm) {
  int size = 0;
  PMPI_Comm_size(comm, &size);
  return size;
}

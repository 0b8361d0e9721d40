// A rank that blocks inside the library answers nobody, and shows in no deadlock.
// So before an untimed call that needs other ranks, it waits for them where it can.

// How an argument names the ranks that a call needs.
enum whom { COMM, COMM_AT, GROUP, WINDOW, WINDOW_AT, OPEN_FILE, OPEN_FILE_AT };

static const struct meeting {
  const char *names;
  enum whom whom;
  int argument;
  enum pattern pattern; // a roll call takes no time
  int request;          // the argument of a call that does not block, or 0
} meetings[] = {
    {" File_open Graph_create Dist_graph_create Dist_graph_create_adjacent Intercomm_create ", COMM, 0, ALL_COMBINE, 0},
    {" Win_allocate Win_allocate_shared ", COMM, 3, ALL_COMBINE, 0},
    {" Win_create ", COMM, 4, ALL_COMBINE, 0},
    {" Alltoallw ", COMM, 8, ALL_COMBINE, 0},
    {" Win_fence ", WINDOW, 1, ALL_COMBINE, 0},
    {" Win_free ", WINDOW_AT, 0, ALL_COMBINE, 0},
    {" File_set_view File_set_size File_sync File_read_all File_write_all File_read_at_all File_write_at_all ",
     OPEN_FILE, 0, ALL_COMBINE, 0},
    {" File_close ", OPEN_FILE_AT, 0, ALL_COMBINE, 0},
    {" File_preallocate File_set_info File_set_atomicity File_seek_shared File_read_ordered File_write_ordered"
     " File_read_ordered_begin File_write_ordered_begin File_read_all_begin File_write_all_begin"
     " File_read_at_all_begin File_write_at_all_begin ",
     OPEN_FILE, 0, ROLL_CALL, 0},
    {" Intercomm_merge ", COMM, 0, ROLL_CALL, 0},
    {" Comm_disconnect ", COMM_AT, 0, ROLL_CALL, 0},
    {" Comm_create_group ", GROUP, 1, ROLL_CALL, 0},
    {" Win_create_dynamic ", COMM, 1, ROLL_CALL, 0},
    {" Neighbor_allgather Neighbor_alltoall ", COMM, 6, ROLL_CALL, 0},
    {" Neighbor_allgatherv ", COMM, 7, ROLL_CALL, 0},
    {" Neighbor_alltoallv Neighbor_alltoallw ", COMM, 8, ROLL_CALL, 0},
    {" Comm_idup ", COMM, 0, ROLL_CALL, 2},
    {" Ineighbor_allgather Ineighbor_alltoall ", COMM, 6, ROLL_CALL, 7},
    {" Ineighbor_allgatherv ", COMM, 7, ROLL_CALL, 8},
    {" Ineighbor_alltoallv Ineighbor_alltoallw Ialltoallw ", COMM, 8, ROLL_CALL, 9},
};

static bool is_among(const char *names, const char *name) {
  const char *at = names;
  size_t length = strlen(name);
  do {
    at = strstr(at + 1, name);
  } while (at && (at[-1] != ' ' || at[length] != ' '));
  return at;
}

static const struct meeting *meeting_of(const char *name) {
  for (size_t i = 0; i < sizeof meetings / sizeof *meetings; i++)
    if (is_among(meetings[i].names, name)) return &meetings[i];
  return NULL;
}

static int copy_group(MPI_Group group, MPI_Group *copy) { return PMPI_Group_excl(group, 0, (int[1]){0}, copy); }

static int meet_with(int error, MPI_Group *group, enum pattern pattern) {
  int own = MPI_UNDEFINED;
  if (error || PMPI_Group_rank(*group, &own) || own == MPI_UNDEFINED) return MPI_SUCCESS; // the call will object
  return meet(MPI_COMM_WORLD, introduce_group(*group, MPI_GROUP_NULL, false), pattern);
}

static int attend(enum whom whom, long handle, enum pattern pattern) {
  MPI_Group group;
  switch (whom) {
  case COMM:
    return meet_in_as((MPI_Comm)handle, pattern);
  case GROUP:
    return meet_with(copy_group((MPI_Group)handle, &group), &group, pattern);
  case WINDOW:
    return meet_with(PMPI_Win_get_group((MPI_Win)handle, &group), &group, pattern);
  case OPEN_FILE:
    if ((MPI_File)handle == MPI_FILE_NULL) return MPI_SUCCESS;
    return meet_with(PMPI_File_get_group((MPI_File)handle, &group), &group, pattern);
  case COMM_AT:
    return attend(COMM, (long)*(MPI_Comm *)handle, pattern);
  case WINDOW_AT:
    return attend(WINDOW, (long)*(MPI_Win *)handle, pattern);
  default:
    return attend(OPEN_FILE, (long)*(MPI_File *)handle, pattern);
  }
}

// The two leaders meet for their groups, which wait for them.
static int meet_other_group(MPI_Comm local, int leader, MPI_Comm bridge, int other) {
  if (rank_in(local) == leader && !is_inter(bridge)) {
    MPI_Group all, pair;
    int own = rank_in(bridge);
    PMPI_Comm_group(bridge, &all);
    int error = PMPI_Group_incl(all, 2, (int[]){own < other ? own : other, own < other ? other : own}, &pair);
    PMPI_Group_free(&all);
    TRY(meet_with(error, &pair, ROLL_CALL));
  }
  return meet(local, number_of(local), ROLL_CALL);
}

// The sides of a window's epoch, as in package mpi.
enum side { TARGET, ORIGIN };

static void open_epoch(enum side side, const long args[]) {
  MPI_Group group;
  bool is_empty = (MPI_Group)args[0] == MPI_GROUP_EMPTY || copy_group((MPI_Group)args[0], &group);
  int size = 0, *members = is_empty ? NULL : members_of(group, &size);
  swrun_call("mpi.open-epoch", (MPI_Win)args[2], side, members, size);
  __libc_free(members);
}

static int meet_before(const char *name, const struct meeting *m, const long args[]) {
  if (m && !m->request) TRY(attend(m->whom, args[m->argument], m->pattern));
  if (!strcmp(name, "Intercomm_create")) TRY(meet_other_group((MPI_Comm)args[0], args[1], (MPI_Comm)args[2], args[3]));
  if (!strcmp(name, "Win_post")) open_epoch(TARGET, args);
  if (!strcmp(name, "Win_start")) open_epoch(ORIGIN, args);
  if (!strcmp(name, "Win_complete")) swrun_call("mpi.close-epoch", (MPI_Win)args[0], ORIGIN);
  if (!strcmp(name, "Win_wait")) swrun_call("mpi.close-epoch", (MPI_Win)args[0], TARGET);
  return MPI_SUCCESS;
}

// A call that does not block has its meeting when its request is waited for.
static void tell_after(const struct meeting *m, const long args[]) {
  if (m && m->request)
    adopt(*(MPI_Request *)args[m->request], (struct description){.kind = COLLECTIVE,
                                                                 .group = number_of((MPI_Comm)args[m->argument]),
                                                                 .pattern = m->pattern});
}

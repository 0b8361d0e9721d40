// Every other call goes to the library as it is, by way of entries.S.

struct function {
  void *real;
  char name[]; // with its P
};

struct function *swrun_mpi_entry; // of the call that is being made

static bool is_among(const char *names, const char *name) {
  const char *at = names;
  size_t length = strlen(name);
  while ((at = strstr(at + 1, name)) && (at[-1] != ' ' || at[length] != ' ')) continue;
  return at;
}

static void meet_with(int error, MPI_Group *group) {
  if (!error) meet(introduce_group(*group, MPI_GROUP_NULL, false));
}

// A rank that blocks inside the library answers nobody, so it first waits where it can.
static void meet_before(const char *name, const long args[]) {
  MPI_Group group;
  if (is_among(" File_open Graph_create Dist_graph_create Dist_graph_create_adjacent Intercomm_create ", name))
    meet_in((MPI_Comm)args[0]);
  else if (is_among(" Win_allocate Win_allocate_shared ", name))
    meet_in((MPI_Comm)args[3]);
  else if (is_among(" Win_create ", name))
    meet_in((MPI_Comm)args[4]);
  else if (is_among(" Alltoallw ", name))
    meet_in((MPI_Comm)args[8]);
  else if (is_among(" Win_fence ", name))
    meet_with(PMPI_Win_get_group((MPI_Win)args[1], &group), &group);
  else if (is_among(" Win_free ", name))
    meet_with(PMPI_Win_get_group(*(MPI_Win *)args[0], &group), &group);
  else if (is_among(" File_set_view File_set_size File_sync File_read_all File_write_all File_read_at_all File_write_at_all ", name))
    meet_with(PMPI_File_get_group((MPI_File)args[0], &group), &group);
  else if (is_among(" File_close ", name) && *(MPI_File *)args[0] != MPI_FILE_NULL)
    meet_with(PMPI_File_get_group(*(MPI_File *)args[0], &group), &group);
}

// No call of MPI has more arguments, and all are integers or pointers.
#define WORDS long a, long b, long c, long d, long e, long f, long g, long h, long i, long j, long k, long l, long m

long swrun_mpi_forward(WORDS) {
  struct function *entry = swrun_mpi_entry;
  bool parked = swrun_park();
  if (!entry->real) entry->real = dlsym(RTLD_NEXT, entry->name);
  bool untimed = parked && swrun_call("mpi.other", entry->name + 1);
  if (untimed) {
    swrun_call("mpi.enter", entry->name + 1);
    meet_before(entry->name + strlen("PMPI_"), (long[]){a, b, c, d, e, f, g, h, i});
  }
  long result = ((long (*)(WORDS))entry->real)(a, b, c, d, e, f, g, h, i, j, k, l, m);
  if (untimed) swrun_call("mpi.leave");
  if (parked) swrun_unpark();
  return result;
}

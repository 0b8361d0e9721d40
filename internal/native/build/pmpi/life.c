// The library starts before the program and ends after it, so that the ranks
// can still talk when one of them has failed.

static bool initialised, finalised;

static void on_error(MPI_Comm *comm, int *code, ...) {
  (void)comm;
  char text[MPI_MAX_ERROR_STRING];
  int class, length;
  PMPI_Error_class(*code, &class); // whose text, unlike the code's, has no host addresses
  PMPI_Error_string(class, text, &length);
  swrun_call("mpi.error", text);
}

// Runs the destructors and exit handlers of the library that holds an address, if any does.
static void run_destructors(const void *address) {
  Dl_info info;
  struct link_map *object;
  if (!address || !dladdr1(address, &info, (void **)&object, RTLD_DL_LINKMAP)) return;
  void (**table)(void) = NULL;
  size_t count = 0;
  for (ElfW(Dyn) *entry = object->l_ld; entry->d_tag != DT_NULL; entry++) {
    if (entry->d_tag == DT_FINI_ARRAY) table = (void *)(object->l_addr + entry->d_un.d_ptr);
    if (entry->d_tag == DT_FINI_ARRAYSZ) count = entry->d_un.d_val / sizeof *table;
  }
  while (count) table[--count]();
}

// The last of the program's exit handlers. Those after it would take the library apart.
static void end_program(void *unused, int status) {
  (void)unused;
  run_destructors(&wire);
  run_destructors(dlsym(RTLD_NEXT, "_gfortran_flush_i4"));
  swrun_call("exit", status);
}

static void end_library(void) {
  for (; wire_outbox.first; wire_rest(0)) tidy(&wire_outbox);
  PMPI_Finalize();
  run_destructors(REAL(Finalize)); // only then does MPICH take leave of its launcher
}

int __cxa_atexit(void (*handler)(void *, int status), void *argument, void *library);

static void join(void) {
  static void *const entries[] = {wire_post,      wire_poll,       wire_rest,     end_library,
                                  operation_test, operation_begin, operation_fail};
  MPI_Errhandler handler;
  swrun_park();
  PMPI_Init(NULL, NULL);
  PMPI_Comm_dup(MPI_COMM_WORLD, &wire);
  PMPI_Comm_group(MPI_COMM_WORLD, &world);
  PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, MPI_COMM_NULL_DELETE_FN, &number_key, NULL);
  PMPI_Comm_create_errhandler(on_error, &handler);
  PMPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
  PMPI_Comm_set_errhandler(MPI_COMM_SELF, handler);
  __cxa_atexit(end_program, NULL, NULL);
  eager_bytes = swrun_call("mpi.join", entries, rank_in(wire), size_of(wire));
  copies_sends = swrun_call("mpi.copies-sends");
  may_fail = swrun_call("mpi.may-fail");
  swrun_unpark();
}

// Just after the glue's own constructor.
__attribute__((used, section(".init_array.00002"))) static void (*const second)(void) = join;

LOCAL(Init, (int *argc, char ***argv), (argc, argv)) {
  (void)argc, (void)argv;
  swrun_call("mpi.init");
  initialised = true;
  return MPI_SUCCESS;
}

// A core group has one MPE, and only it can call MPI.
LOCAL(Query_thread, (int *provided), (provided)) {
  *provided = MPI_THREAD_FUNNELED;
  return MPI_SUCCESS;
}

LOCAL(Init_thread, (int *argc, char ***argv, int required, int *provided), (argc, argv, required, provided)) {
  (void)required;
  return serve_Init(argc, argv) ?: serve_Query_thread(provided);
}

WRAP(Finalize, (void), (), (delete_own_attributes(), swrun_call("mpi.enter", "MPI_Finalize")),
     swrun_call("mpi.leave")) {
  if (may_fail) agree(MPI_COMM_WORLD, 0, &(struct failures){0}); // the living do not wait for the dead
  else meet_in(MPI_COMM_WORLD);
  swrun_call("mpi.finalize");
  finalised = true;
  return MPI_SUCCESS;
}

LOCAL(Initialized, (int *flag), (flag)) {
  *flag = initialised;
  return MPI_SUCCESS;
}

LOCAL(Finalized, (int *flag), (flag)) {
  *flag = finalised;
  return MPI_SUCCESS;
}

LOCAL(Abort, (MPI_Comm comm, int code), (comm, code)) {
  (void)comm;
  return swrun_call("mpi.abort", code);
}

LOCAL(Get_processor_name, (char *name, int *length), (name, length)) {
  *length = sprintf(name, "chip%d", (int)swrun_call("mpi.chip"));
  return MPI_SUCCESS;
}

#pragma GCC visibility push(default)

double PMPI_Wtick(void) { return 1e-9; }

double PMPI_Wtime(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now); // simulated, unless the library is asking
  return now.tv_sec + now.tv_nsec / 1e9;
}

// The library's own memory would lie outside the model.
int PMPI_Alloc_mem(MPI_Aint bytes, MPI_Info info, void *result) {
  (void)info;
  return (*(void **)result = swrun_allocate(bytes, (uint64_t)join)) ? MPI_SUCCESS : MPI_ERR_NO_MEM;
}

int PMPI_Free_mem(void *block) {
  swrun_free(block);
  return MPI_SUCCESS;
}

#pragma GCC visibility pop

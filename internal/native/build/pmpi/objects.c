// What the standard promises about buffers, communicators and attributes, where the layer hides it from the library.

// The layer copies a buffered message itself, but it must fit in what the program has attached.
static int64_t attached_bytes;

static int note_attached(int error, const void *buffer, int64_t bytes) {
#ifdef MPI_BUFFER_AUTOMATIC
  if (buffer == MPI_BUFFER_AUTOMATIC) bytes = INT64_MAX;
#endif
  (void)buffer;
  if (!error) attached_bytes = bytes;
  return error;
}

LOCAL(Buffer_attach, (void *buffer, int bytes), (buffer, bytes)) {
  return note_attached(PMPI_Buffer_attach(buffer, bytes), buffer, bytes);
}

LOCAL(Buffer_detach, (void *buffer, int *bytes), (buffer, bytes)) {
  return note_attached(PMPI_Buffer_detach(buffer, bytes), NULL, 0);
}

#if MPI_VERSION >= 4
LOCAL(Buffer_attach_c, (void *buffer, MPI_Count bytes), (buffer, bytes)) {
  return note_attached(PMPI_Buffer_attach_c(buffer, bytes), buffer, bytes);
}
#endif

static int check_room(int64_t bytes, MPI_Comm comm) {
  if (attached_bytes > 0 && bytes <= attached_bytes) return MPI_SUCCESS;
  PMPI_Comm_call_errhandler(comm, MPI_ERR_BUFFER);
  return MPI_ERR_BUFFER;
}

// A communicator lives on while persistent requests refer to it.
static struct holding {
  MPI_Comm comm;
  int requests;
  bool freed;
  struct holding *next;
} *holdings;

static struct holding **holding_of(MPI_Comm comm) {
  struct holding **at = &holdings;
  while (*at && (*at)->comm != comm) at = &(*at)->next;
  return at;
}

static void hold(MPI_Comm comm) {
  struct holding **at = holding_of(comm);
  if (!*at) {
    *at = __libc_malloc(sizeof **at);
    **at = (struct holding){.comm = comm};
  }
  (*at)->requests++;
}

static void let_go(MPI_Comm comm) {
  struct holding **at = holding_of(comm), *holding = *at;
  if (--holding->requests > 0) return;
  *at = holding->next;
  if (holding->freed) PMPI_Comm_free(&comm);
  __libc_free(holding);
}

// The library cannot know what a postponed call still needs, so while there is one nothing is really freed.
static int postponed_calls;

#define FREES(name, type, null)                         \
  LOCAL(name, (type * handle), (handle)) {              \
    if (!postponed_calls) return PMPI_##name(handle);   \
    *handle = null;                                     \
    return MPI_SUCCESS;                                 \
  }

FREES(Type_free, MPI_Datatype, MPI_DATATYPE_NULL)
FREES(Op_free, MPI_Op, MPI_OP_NULL)

LOCAL(Comm_free, (MPI_Comm *comm), (comm)) {
  struct holding *holding = *holding_of(*comm);
  if (!(holding || postponed_calls) || *comm == MPI_COMM_WORLD || *comm == MPI_COMM_SELF) return PMPI_Comm_free(comm);
  if (holding) holding->freed = true;
  *comm = MPI_COMM_NULL;
  return MPI_SUCCESS;
}

// The program's attribute keys, with the latest to be set on MPI_COMM_SELF last.
// Fortran sets attributes behind the layer, so there the order is that of the keys' making.
static int *keys, key_count;

static int note_key(int key) {
  int kept = 0;
  for (int i = 0; i < key_count; i++)
    if (keys[i] != key) keys[kept++] = keys[i];
  key_count = kept + 1;
  keys = __libc_realloc(keys, key_count * sizeof *keys);
  keys[kept] = key;
  return MPI_SUCCESS;
}

#define CREATES_KEY(name) \
  LOCAL(name, (MPI_Comm_copy_attr_function *copy, MPI_Comm_delete_attr_function *delete, int *key, void *state), \
        (copy, delete, key, state)) { \
    TRY(PMPI_Comm_create_keyval(copy, delete, key, state)); \
    return note_key(*key); \
  }

LOCAL(Comm_set_attr, (MPI_Comm comm, int key, void *value), (comm, key, value)) {
  TRY(PMPI_Comm_set_attr(comm, key, value));
  return comm == MPI_COMM_SELF ? note_key(key) : MPI_SUCCESS;
}

CREATES_KEY(Comm_create_keyval)
#ifdef MPICH // Open MPI may be built without this old name
CREATES_KEY(Keyval_create)
#endif

// The key may be gone by now, which is no error of the program's.
static bool is_set_on_self(int key) {
  MPI_Comm comms[] = {MPI_COMM_SELF, MPI_COMM_WORLD};
  MPI_Errhandler handlers[2];
  for (int i = 0; i < 2; i++) {
    PMPI_Comm_get_errhandler(comms[i], &handlers[i]);
    PMPI_Comm_set_errhandler(comms[i], MPI_ERRORS_RETURN);
  }
  int set = 0, error = PMPI_Comm_get_attr(MPI_COMM_SELF, key, &(void *){0}, &set);
  for (int i = 0; i < 2; i++) {
    PMPI_Comm_set_errhandler(comms[i], handlers[i]);
    PMPI_Errhandler_free(&handlers[i]);
  }
  return !error && set;
}

// The callbacks are the program's code, whose calls of MPI are timed.
static void delete_from_self(int key) {
  __typeof__(&PMPI_Comm_delete_attr) delete = REAL(Comm_delete_attr);
  if (!is_set_on_self(key)) return;
  swrun_unpark();
  delete(MPI_COMM_SELF, key);
  swrun_park();
}

// MPI_Finalize begins with this.
static void delete_own_attributes(void) {
  while (key_count > 0) delete_from_self(keys[--key_count]);
#ifdef OPEN_MPI // its Fortran makes keys behind the layer too; they are the lowest free numbers
  enum { MOST_KEYS = 1024 };
  for (int key = number_key + MOST_KEYS; key > number_key; key--) delete_from_self(key);
#endif
}

// The program's side of being loaded: it says where its parts are, before any
// of its own constructors run.
#include "call.h"
#include "offload.h"

struct swrun_self swrun_self;

int main(int argc, char **argv, char **environment);

static void introduce(void) { swrun_call("start", &swrun_self, &swrun_on_cpe, main); }

// A section and not a priority, since GCC keeps the lowest priorities to itself.
__attribute__((used, section(".init_array.00001"))) static void (*const first)(void) = introduce;

void swrun_drain(void) { swrun_call("drain"); }
void swrun_spin(uint64_t first, uint64_t looks) { swrun_call("spin", first, looks); }

void swrun_host_only_call(const char *name, const void *return_address) {
  swrun_call("host-only-call", name, return_address);
  __builtin_unreachable();
}

struct tls_index {
  uint64_t module, offset;
};

void *swrun_library_tls(struct tls_index *index) __attribute__((weak, visibility("default")));

// GCC reaches a file's own thread-local variables by asking for offset 0, and
// adding. This comes first, so that offset 0 never lies in LDM.
__attribute__((used)) static __thread char first_thread_local = 1;

// All fibers share one host thread, so the dynamic linker's version would give
// them one copy of each thread-local variable.
void *__tls_get_addr(struct tls_index *index) {
  if (index->module != swrun_self.tls_module) return swrun_library_tls(index);
  uint64_t in_ldm = index->offset - swrun_self.ldm_tls_start;
  if (in_ldm < swrun_self.ldm_tls_bytes) return (void *)(swrun_self.ldm_tls + in_ldm);
  for (const struct swrun_tls_place *place = (void *)swrun_self.more_tls; place && place->bytes; place++)
    if (index->offset - place->start < place->bytes) return (void *)(place->address + index->offset - place->start);
  return (void *)(swrun_self.tls + index->offset);
}

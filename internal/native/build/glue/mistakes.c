// What the plugin's checks call. None of it switches to the simulator, for a record of the trace may be half written.
#include "call.h"
#include "offload.h"

// These live in swrun, whose tables thus do not move the program's variables.
#define IN_SWRUN __attribute__((weak, visibility("default")))
void swrun_fill_unset(uint64_t description, uint64_t start, uint64_t bytes) IN_SWRUN;
void swrun_log_unset(uint64_t description, int64_t rank, uint64_t address, uint64_t doubtful) IN_SWRUN;
void swrun_log_mistake(uint64_t description, int64_t rank, uint64_t offset, uint64_t bytes) IN_SWRUN;

static int64_t rank(void) { return swrun_on_cpe ? swrun_self.rank : -1; }

void swrun_fresh(uint64_t description, uint64_t start, uint64_t bytes) {
  if (swrun_on_cpe) swrun_fill_unset(description, start, bytes);
}

void swrun_unset_use(uint64_t description, uint64_t address, uint64_t doubtful) {
  swrun_log_unset(description, rank(), address, doubtful);
}

void swrun_mistake(uint64_t description, uint64_t offset, uint64_t bytes) {
  swrun_log_mistake(description, rank(), offset, bytes);
}

void swrun_if_outside(uint64_t description, uint64_t offset, uint64_t bytes) {
  if (offset >= bytes) swrun_mistake(description, offset, bytes);
}

// A marker is left in place only in a function that is not metered.
void swrun_marker(void) __asm__("__builtin_swrun_marker");
void swrun_marker(void) {}

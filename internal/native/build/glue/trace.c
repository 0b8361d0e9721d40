// The running core's trace, to which metered code appends by itself.
#include <stdint.h>

// The simulator sets this before it resumes a core. Code that finds `next` at
// or past `limit` calls swrun_drain.
__attribute__((visibility("default"))) struct {
  uint64_t *next, *limit;
} swrun_trace;

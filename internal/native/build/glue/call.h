// How glue in the program reaches the simulator.
#ifndef SWRUN_CALL_H
#define SWRUN_CALL_H

#include <stdint.h>

// Where a range of thread-local offsets lives.
struct swrun_tls_place {
  uint64_t start, bytes, address;
};

// The running fiber. The loader rewrites this at every switch.
struct swrun_self {
  uint64_t words[8]; // kept for each fiber: 0 and 1 by Athread, 4 to 7 by OpenMP
  int64_t rank;      // -1 on the MPE, else 64 * group + CPE
  uint64_t tls;      // its thread-local variables in main memory
  uint64_t ldm_tls;  // the same for those in LDM, at offsets in the range below
  uint64_t ldm_tls_start, ldm_tls_bytes;
  uint64_t tls_module; // the program's number in the dynamic linker
  uint64_t more_tls;   // the places of overlays and shared LDM, up to an empty one; or 0
};

extern struct swrun_self swrun_self __attribute__((visibility("hidden")));

// Weak, because it lives in swrun and not in any library that the linker sees.
uint64_t swrun_request(const char *name, const uint64_t args[8])
    __attribute__((weak, visibility("default")));

// swrun_call("name", args...) suspends the fiber until the simulator has served
// the call of that name. It takes up to eight integers or pointers.
#define swrun_call(...) SWRUN_CALL_(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0, 0, 0)
#define SWRUN_CALL_(name, a, b, c, d, e, f, g, h, ...)                                       \
  swrun_request("" name, (const uint64_t[8]){(uint64_t)(a), (uint64_t)(b), (uint64_t)(c),    \
                                             (uint64_t)(d), (uint64_t)(e), (uint64_t)(f),    \
                                             (uint64_t)(g), (uint64_t)(h)})

#endif

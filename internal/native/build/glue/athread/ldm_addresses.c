// What plugin/meter/ldm_addresses.cc calls. A record of the trace may be half written, so neither makes a request.
#include "ldm_addresses.h"

#include "athread_glue.h"

// It is 0 in a target region, whose threads do reach each other's locals.
#define SHARED_LDM swrun_self.words[1]

void swrun_note_ldm_address(uint64_t place, uint64_t address, int64_t rank)
    __attribute__((weak, visibility("default")));

static int is_in_ldm(uint64_t address) { return address - SWRUN_LDM_BASE < SWRUN_LDM_BYTES; }

uint64_t swrun_own_address(uint64_t address) {
  if (!SHARED_LDM || !is_in_ldm(address)) return address;
  uint64_t offset = address % SWRUN_LDM_SLOT;
  return offset + (offset < SWRUN_SHARED_LDM_OFFSET ? swrun_self.ldm_tls : SHARED_LDM - SWRUN_SHARED_LDM_OFFSET);
}

// A CPE's own memory keeps its own addresses, which libraries may read there. Its stack ends at its thread-locals.
uint64_t swrun_common_address(uint64_t address, uint64_t place) {
  uint64_t frame = (uint64_t)__builtin_frame_address(0);
  if (!SHARED_LDM || is_in_ldm(place) || (!is_in_ldm(frame) && frame < place && place < swrun_self.tls)) return address;
  address = SWRUN_LDM_BASE + address % SWRUN_LDM_SLOT;
  swrun_note_ldm_address(place, address, swrun_self.rank);
  return address;
}

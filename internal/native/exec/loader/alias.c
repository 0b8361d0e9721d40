//go:build linux && (amd64 || arm64)

// A program reaches another CPE's LDM by setting bit 45 of an address in its
// own, and that CPE's number from bit 20. Each such window is mapped on first use.
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "loader.h"
#include "mistakes.h"

// As in package layout.
enum { WINDOW = 256 << 10, ID_SHIFT = 20, RANK_SHIFT = 27 };
static const uint64_t id_bits = 63;

bool swrun_map_alias(uint64_t address) {
  uint64_t alias = address & -(uint64_t)WINDOW, own = alias ^ SWRUN_ALIAS_BIT;
  if (!swrun_holds(swrun_layout.ldm, own)) return false;
  swrun_ldm_aliased = true;
  uint64_t id = own >> ID_SHIFT & id_bits;
  uint64_t theirs = (own & ~(id_bits << ID_SHIFT | id_bits << RANK_SHIFT)) | id << RANK_SHIFT;
  // With an old size of 0 this maps the pages again, and fails unless they are shared.
  return syscall(SYS_mremap, theirs, 0, WINDOW, MREMAP_MAYMOVE | MREMAP_FIXED, alias) != -1 &&
         mprotect((void *)alias, WINDOW, PROT_READ | PROT_WRITE) == 0;
}

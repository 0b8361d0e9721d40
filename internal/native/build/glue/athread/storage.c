// The LDM heap, the data cache, and the vendor's allocators of main memory.
#include <stdlib.h>

#include "athread_glue.h"
#include "ldm_addresses.h"

enum { LINE = 256 };

LIBRARY void *ldm_malloc(size_t bytes) { return (void *)REQUEST("ldm-malloc", bytes); }
LIBRARY void ldm_free(void *block, size_t bytes) { REQUEST("ldm-free", block, bytes); }
LIBRARY void ldm_free_all(void) { REQUEST("ldm-free-all"); }
LIBRARY int get_allocatable_size(void) { return REQUEST("ldm-room", 0); }
LIBRARY void *get_allocatable_addr(void) { return (void *)REQUEST("ldm-room", 1); }
SYNONYM(get_allocatable_size_, get_allocatable_size)

LIBRARY void *ldm_malloc_(integer bytes) { return (void *)REQUEST("ldm-malloc", *bytes); }

// Fortran may pass a Cray pointer, or the array that it points to.
LIBRARY void ldm_free_(const uint64_t *block, integer bytes) {
  REQUEST("ldm-free", *block - SWRUN_LDM_BASE < SWRUN_LDM_BYTES ? *block : (uint64_t)block, *bytes);
}

LIBRARY void *ldm_malloc_max(size_t *bytes) {
  *bytes = get_allocatable_size();
  return (void *)REQUEST("ldm-malloc", *bytes);
}

LIBRARY void flush_slave_cache(void) { REQUEST("flush"); }
LIBRARY void evict_slave_cache_cont(const void *first, const void *last) { REQUEST("evict", first, last); }
LIBRARY int set_cache_size(int size) { return REQUEST("set-cache", size); }
LIBRARY int set_ldm_mode_size(int mode, int size) { return REQUEST("set-shared", mode, size); }
LIBRARY void set_ptr_uncached(void **pointer) { REQUEST("view", *pointer, 1); }
LIBRARY void set_ptr_cached(void **pointer) { REQUEST("view", *pointer, 0); }
LIBRARY void sw_slave_write_hint(const void *line) { REQUEST("write-hint", line); }
LIBRARY void sw_slave_private_section0(const void *first, const void *last) {
  REQUEST("private-section", first, last);
}
SYNONYM(sw_slave_private_section1, sw_slave_private_section0)
SYNONYM(sw_slave_private_section2, sw_slave_private_section0)
SYNONYM(sw_slave_private_section3, sw_slave_private_section0)
SYNONYM(flush_slave_cache_, flush_slave_cache)

// With the allocation as a jump at the end, the block is named by the program's line.
LIBRARY void *libc_aligned_malloc(size_t bytes) { return aligned_alloc(LINE, bytes); }

LIBRARY void *libc_set_aligned_malloc(size_t bytes, int alignment) { return aligned_alloc(alignment, bytes); }

LIBRARY void *libc_uncached_malloc(size_t bytes) {
  void *block = aligned_alloc(LINE, bytes);
  if (block) REQUEST("bypass", block, bytes);
  return block;
}

LIBRARY void libc_aligned_free(void *block) {
  REQUEST("bypass", block, 0);
  free(block);
}
SYNONYM(libc_uncached_free, libc_aligned_free)
SYNONYM(libc_set_aligned_free, libc_aligned_free)
SYNONYM(libc_uncached_aligned_free, libc_aligned_free)
SYNONYM(libc_uncached_aligned_malloc, libc_uncached_malloc)

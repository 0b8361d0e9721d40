// The LDM heap, the data cache, and the vendor's allocators of main memory.
#include <malloc.h>
#include <stdlib.h>

#include "athread_glue.h"

enum { LINE = 256 };

LIBRARY void *ldm_malloc(size_t bytes) { return (void *)REQUEST("ldm-malloc", bytes); }
LIBRARY void ldm_free(void *block, size_t bytes) { REQUEST("ldm-free", block, bytes); }
LIBRARY void ldm_free_all(void) { REQUEST("ldm-free-all"); }
LIBRARY int get_allocatable_size(void) { return REQUEST("ldm-room", 0); }
LIBRARY void *get_allocatable_addr(void) { return (void *)REQUEST("ldm-room", 1); }
SYNONYM(get_allocatable_size_, get_allocatable_size)

LIBRARY void *ldm_malloc_max(size_t *bytes) {
  *bytes = get_allocatable_size();
  return (void *)REQUEST("ldm-malloc", *bytes);
}

LIBRARY void flush_slave_cache(void) { REQUEST("flush"); }
LIBRARY void evict_slave_cache_cont(const void *first, const void *last) { REQUEST("evict", first, last); }
LIBRARY void set_cache_size(int size) { REQUEST("set-cache", size); }
SYNONYM(flush_slave_cache_, flush_slave_cache)

// With the allocation as a jump at the end, the block is named by the program's line.
LIBRARY void *libc_aligned_malloc(size_t bytes) { return aligned_alloc(LINE, bytes); }

LIBRARY void *_sw_xmalloc(size_t bytes) { return REQUEST("cross", bytes) ? aligned_alloc(LINE, bytes) : NULL; }

LIBRARY void _sw_xfree(void *block) {
  REQUEST("cross", -malloc_usable_size(block));
  free(block);
}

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

//go:build linux && (amd64 || arm64)

// malloc and its family. Small blocks come from slabs that are cut up here;
// Go places the slabs and every larger block.
#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "loader.h"

void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void *, size_t);
void *__libc_memalign(size_t, size_t);
void __libc_free(void *);

enum heap { PROGRAM, LIBRARY, HOST };
enum { GRAIN = 16, LIVE = SWRUN_LIVE, FREE = LIVE + 1 };

// The blocks of one size. A free block's site links it to the next.
static struct size_class {
  struct swrun_header *free;
  uint64_t next, end;
} classes[HOST][SWRUN_SMALL_BYTES / GRAIN + 1];

static struct swrun_area libc, dynamic_linker;

void swrun_find_libc(void) {
  libc = swrun_find_library(LIBC(malloc));
  dynamic_linker = swrun_find_library((void *)getauxval(AT_BASE));
}

// What libc allocates for itself depends on terminals, paths and locales, so it
// stays out of the simulated memory.
static enum heap heap_for(uint64_t site) {
  if (!swrun_running || !swrun_started) return HOST;
  if (swrun_holds(swrun_layout.image, site)) return PROGRAM;
  return swrun_holds(libc, site) || swrun_holds(dynamic_linker, site) ? HOST : LIBRARY;
}

static bool is_ours(void *block) { return swrun_holds(swrun_layout.heaps, (uint64_t)block); }

// The heap whose slabs hold block, or HOST if it is not in a slab.
static enum heap slabs_of(void *block) {
  if (swrun_holds(swrun_layout.slabs[PROGRAM], (uint64_t)block)) return PROGRAM;
  return swrun_holds(swrun_layout.slabs[LIBRARY], (uint64_t)block) ? LIBRARY : HOST;
}

static size_t grains(size_t bytes) { return bytes ? (bytes + GRAIN - 1) / GRAIN : 1; }

static struct swrun_header *cut_block(enum heap heap, struct size_class *class, size_t pitch) {
  if (class->next + pitch > class->end) {
    uint64_t slab = swrun_call("heap.slab", heap, pitch);
    if (!slab) return NULL;
    class->next = slab;
    class->end = slab + SWRUN_SLAB_BYTES;
  }
  class->next += pitch;
  return (struct swrun_header *)(class->next - pitch);
}

static void *allocate_small(enum heap heap, size_t bytes, uint64_t site) {
  struct size_class *class = &classes[heap][grains(bytes)];
  struct swrun_header *header = class->free;
  if (header && header->live != FREE) swrun_call("heap.damaged");
  if (header) class->free = (struct swrun_header *)header->site;
  else header = cut_block(heap, class, sizeof *header + grains(bytes) * GRAIN);
  if (!header) return NULL;
  *header = (struct swrun_header){site, bytes, LIVE};
  return header + 1;
}

static struct swrun_header *live_header(void *block) {
  struct swrun_header *header = (struct swrun_header *)block - 1;
  if (header->live != LIVE) swrun_call("heap.invalid", header->live == FREE);
  return header;
}

static void free_small(enum heap heap, void *block) {
  struct swrun_header *header = live_header(block);
  // With CPEs at work, the block's next owner may be a core that nothing orders after this one.
  if (swrun_cpes_at_work) swrun_call("heap.forget", block, header->bytes);
  struct size_class *class = &classes[heap][grains(header->bytes)];
  header->live = FREE;
  header->site = (uint64_t)class->free;
  class->free = header;
}

static void *allocate(size_t bytes, size_t alignment, bool zeroed, uint64_t site) {
  enum heap heap = heap_for(site);
  if (heap == HOST && zeroed) return __libc_calloc(1, bytes);
  if (heap == HOST) return alignment > GRAIN ? __libc_memalign(alignment, bytes) : __libc_malloc(bytes);
  void *block;
  if (bytes >= SWRUN_SMALL_BYTES || alignment > GRAIN) {
    block = (void *)swrun_call("heap.allocate", heap, bytes, alignment, zeroed, site);
  } else {
    block = allocate_small(heap, bytes, site);
    if (block && zeroed) memset(block, 0, bytes);
  }
  if (!block) errno = ENOMEM;
  return block;
}

// For glue that allocates on behalf of the line that called it.
void *swrun_allocate(size_t bytes, uint64_t site) { return allocate(bytes, 0, false, site); }

void *swrun_allocate_aligned(size_t bytes, size_t alignment, uint64_t site) {
  return allocate(bytes, alignment, false, site);
}

void *malloc(size_t bytes) { return allocate(bytes, 0, false, CALLER); }

static size_t product(size_t count, size_t size) {
  size_t bytes;
  return __builtin_mul_overflow(count, size, &bytes) ? SIZE_MAX : bytes;
}

void *calloc(size_t count, size_t size) { return allocate(product(count, size), 0, true, CALLER); }

void *memalign(size_t alignment, size_t bytes) { return allocate(bytes, alignment, false, CALLER); }

void *aligned_alloc(size_t alignment, size_t bytes) { return allocate(bytes, alignment, false, CALLER); }

void *valloc(size_t bytes) { return allocate(bytes, getpagesize(), false, CALLER); }

int posix_memalign(void **block, size_t alignment, size_t bytes) {
  if (alignment < sizeof(void *) || alignment & (alignment - 1)) return EINVAL;
  void *got = allocate(bytes, alignment, false, CALLER);
  if (!got) return ENOMEM;
  *block = got;
  return 0;
}

void free(void *block) {
  if (!is_ours(block)) {
    if (swrun_running && swrun_on_fiber_stack((uint64_t)block)) swrun_call("heap.invalid", false);
    __libc_free(block);
  } else if (!swrun_running) {
    // A library's own thread cannot reach the simulator, so the block is lost.
  } else if (slabs_of(block) == HOST) {
    swrun_call("heap.free", block);
  } else {
    free_small(slabs_of(block), block);
  }
}

void swrun_free(void *block) { free(block); }

size_t malloc_usable_size(void *block) {
  if (!is_ours(block)) return LIBC(malloc_usable_size)(block);
  return slabs_of(block) == HOST ? swrun_call("heap.size", block) : live_header(block)->bytes;
}

static void *reallocate(void *block, size_t bytes, uint64_t site) {
  if (!block) return allocate(bytes, 0, false, site);
  if (!is_ours(block)) return __libc_realloc(block, bytes);
  size_t old = malloc_usable_size(block);
  void *moved = NULL;
  if (bytes) {
    if (slabs_of(block) == HOST && swrun_call("heap.resize", block, bytes)) return block;
    moved = allocate(bytes, 0, false, site);
    if (!moved) return NULL;
    memcpy(moved, block, old < bytes ? old : bytes);
  }
  free(block);
  return moved;
}

void *realloc(void *block, size_t bytes) { return reallocate(block, bytes, CALLER); }

void *reallocarray(void *block, size_t count, size_t size) { return reallocate(block, product(count, size), CALLER); }

//go:build linux && amd64

// The program's own mappings lie over blocks of its heap, so that they too are simulated memory.
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "loader.h"

static size_t whole_pages(size_t bytes) { return (bytes + getpagesize() - 1) & -getpagesize(); }

static void *host_mmap(void *address, size_t bytes, int protection, int flags, int file, off_t offset) {
  return (void *)syscall(SYS_mmap, address, bytes, protection, flags, file, offset);
}

void *mmap(void *address, size_t bytes, int protection, int flags, int file, off_t offset) {
  void *block = NULL;
  if (swrun_running && swrun_holds(swrun_layout.image, CALLER) && !address && bytes)
    block = swrun_allocate_aligned(whole_pages(bytes), getpagesize(), CALLER);
  if (!block) return host_mmap(address, bytes, protection, flags, file, offset);
  void *mapped = host_mmap(block, bytes, protection, flags | MAP_FIXED, file, offset);
  if (mapped == MAP_FAILED) munmap(block, bytes);
  return mapped;
}

void *mmap64(void *, size_t, int, int, int, off64_t) __attribute__((alias("mmap")));

int munmap(void *address, size_t bytes) {
  if (!swrun_running || !swrun_holds(swrun_layout.heaps, (uint64_t)address)) return syscall(SYS_munmap, address, bytes);
  int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED;
  if (host_mmap(address, bytes, PROT_READ | PROT_WRITE, flags, -1, 0) == MAP_FAILED) return -1;
  swrun_call("heap.unmapped", address, whole_pages(bytes));
  return 0;
}

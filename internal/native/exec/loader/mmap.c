//go:build linux && (amd64 || arm64)

// The pages of the simulated memory. The program's own mappings lie over blocks of its heap, to be part of that.
#include <errno.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "loader.h"

static size_t whole_pages(size_t bytes) { return (bytes + getpagesize() - 1) & -getpagesize(); }

static void *host_mmap(void *address, size_t bytes, int protection, int flags, int file, off_t offset) {
  return (void *)syscall(SYS_mmap, address, bytes, protection, flags, file, offset);
}

// Nothing is mapped before it is needed, since every address counts against ulimit -v. Pages
// that were open before keep their contents. The result is 0 or an error's number.
int swrun_open_pages(uint64_t start, uint64_t bytes) {
  if (mprotect((void *)start, bytes, PROT_READ | PROT_WRITE) == 0) return 0;
  int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
  void *got = host_mmap((void *)start, bytes, PROT_READ | PROT_WRITE, flags, -1, 0);
  if (got == MAP_FAILED) return errno;
  if (got == (void *)start) {
    // A huge page for each of 384 stacks would be most of a small program's memory.
    if (swrun_holds(swrun_layout.cpe_stacks, start) || swrun_holds(swrun_layout.ldm, start))
      madvise(got, bytes, MADV_NOHUGEPAGE);
    return 0;
  }
  syscall(SYS_munmap, got, bytes); // some of the pages are there already
  uint64_t half = whole_pages(bytes / 2);
  return half >= bytes ? EEXIST : swrun_open_pages(start, half) ?: swrun_open_pages(start + half, bytes - half);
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

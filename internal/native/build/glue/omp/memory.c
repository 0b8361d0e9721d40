// Device memory and allocators. All of it is the one main memory.
#include <errno.h>
#include <limits.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

#include "omp_glue.h"

void swrun_copy(void *to, const void *from, size_t bytes, const void *caller) {
  memmove(to, from, bytes);
  swrun_call("omp.copied", to, from, bytes, caller);
}

// -1 is omp_initial_device.
static bool exists(int device) { return -1 <= device && device <= (int)swrun_call("omp.get_initial_device"); }

void *omp_target_alloc(size_t bytes, int device) { return exists(device) && bytes ? malloc(bytes) : NULL; }
void omp_target_free(void *memory) { free(memory); }

int omp_target_is_present(const void *memory, int device) {
  (void)memory;
  return exists(device);
}

int omp_target_is_accessible(const void *memory, size_t bytes, int device) {
  (void)bytes;
  return omp_target_is_present(memory, device);
}

void *omp_get_mapped_ptr(void *memory, int device) { return exists(device) ? memory : NULL; }

// A variable is its own device copy, so no other memory can become that.
int omp_target_associate_ptr(void) { return EINVAL; }
ALIAS(omp_target_disassociate_ptr, omp_target_associate_ptr)

int omp_target_memcpy(char *to, const char *from, size_t bytes, size_t to_offset, size_t from_offset, int to_device,
                      int from_device) {
  if (!exists(to_device) || !exists(from_device)) return EINVAL;
  swrun_copy(to + to_offset, from + from_offset, bytes, CALLER);
  return 0;
}
ALIAS(omp_target_memcpy_async, omp_target_memcpy)

// One side of a rectangular copy: an array, and where the rectangle starts in each of its dimensions.
struct side {
  const char *array;
  const size_t *offsets, *extents;
};

static struct side slice(struct side s, size_t index, int rank, size_t element) {
  size_t pitch = element;
  for (int i = 1; i < rank; i++) pitch *= s.extents[i];
  return (struct side){s.array + (s.offsets[0] + index) * pitch, s.offsets + 1, s.extents + 1};
}

static void copy_rectangle(struct side to, struct side from, const size_t *volume, int rank, size_t element,
                           const void *caller) {
  if (rank == 1)
    swrun_copy((char *)slice(to, 0, 1, element).array, slice(from, 0, 1, element).array, volume[0] * element, caller);
  else
    for (size_t i = 0; i < volume[0]; i++)
      copy_rectangle(slice(to, i, rank, element), slice(from, i, rank, element), volume + 1, rank - 1, element, caller);
}

int omp_target_memcpy_rect(void *to, const void *from, size_t element, int rank, const size_t *volume,
                           const size_t *to_offsets, const size_t *from_offsets, const size_t *to_extents,
                           const size_t *from_extents, int to_device, int from_device) {
  if (!to && !from) return INT_MAX; // the question of how many dimensions it can take
  if (!to || !from || rank < 1 || !exists(to_device) || !exists(from_device)) return EINVAL;
  copy_rectangle((struct side){to, to_offsets, to_extents}, (struct side){from, from_offsets, from_extents}, volume,
                 rank, element, CALLER);
  return 0;
}
ALIAS(omp_target_memcpy_rect_async, omp_target_memcpy_rect)

// Of an allocator's traits only the alignment counts, so a handle that is not a
// predefined one is that alignment, shifted clear of those.
enum { TRAIT_ALIGNMENT = 2, HANDLE_SHIFT = 16, LEAST_ALIGNMENT = 16 };

struct trait {
  int key;
  uintptr_t value;
};

uintptr_t omp_init_allocator(uintptr_t space, int count, const struct trait *traits) {
  (void)space;
  uintptr_t alignment = 1;
  for (int i = 0; i < count; i++)
    if (traits[i].key == TRAIT_ALIGNMENT && traits[i].value != UINTPTR_MAX) alignment = traits[i].value;
  return alignment & (alignment - 1) ? 0 : alignment << HANDLE_SHIFT;
}

uintptr_t omp_init_allocator_(const uintptr_t *space, const int32_t *count, const struct trait *traits) {
  return omp_init_allocator(*space, *count, traits);
}

uintptr_t omp_init_allocator_8_(const uintptr_t *space, const int64_t *count, const struct trait *traits) {
  return omp_init_allocator(*space, *count, traits);
}

void omp_destroy_allocator(void) {}
ALIAS(omp_destroy_allocator_, omp_destroy_allocator)

uintptr_t omp_get_default_allocator(void) { return swrun_call("omp.get_default_allocator"); }
ALIAS(omp_get_default_allocator_, omp_get_default_allocator)
void omp_set_default_allocator(uintptr_t allocator) { swrun_call("omp.set_default_allocator", allocator); }
void omp_set_default_allocator_(const uintptr_t *allocator) { omp_set_default_allocator(*allocator); }

void *omp_aligned_alloc(size_t alignment, size_t bytes, uintptr_t allocator) {
  size_t its_own = (allocator ? allocator : omp_get_default_allocator()) >> HANDLE_SHIFT;
  if (alignment < its_own) alignment = its_own;
  return !bytes ? NULL : alignment <= LEAST_ALIGNMENT ? malloc(bytes) : memalign(alignment, bytes);
}
ALIAS(GOMP_alloc, omp_aligned_alloc)

void *omp_aligned_calloc(size_t alignment, size_t count, size_t size, uintptr_t allocator) {
  size_t bytes;
  void *memory = __builtin_mul_overflow(count, size, &bytes) ? NULL : omp_aligned_alloc(alignment, bytes, allocator);
  return memory ? memset(memory, 0, bytes) : NULL;
}

void *omp_alloc(size_t bytes, uintptr_t allocator) { return omp_aligned_alloc(1, bytes, allocator); }
void *omp_calloc(size_t count, size_t size, uintptr_t allocator) {
  return omp_aligned_calloc(1, count, size, allocator);
}

void *omp_realloc(void *old, size_t bytes, uintptr_t allocator) {
  void *memory = omp_alloc(bytes, allocator);
  if (bytes && !memory) return NULL;
  size_t kept = old ? malloc_usable_size(old) : 0;
  if (memory && kept) swrun_copy(memory, old, kept < bytes ? kept : bytes, CALLER);
  free(old);
  return memory;
}

ALIAS(omp_free, omp_target_free)
ALIAS(GOMP_free, omp_target_free)

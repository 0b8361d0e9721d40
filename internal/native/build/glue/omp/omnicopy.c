// omnicopy: by DMA between LDM and main memory, and plainly otherwise.
#include <omnicopy.h>

#include "omp_glue.h"

static void touch(const volatile char *byte) { (void)*byte; }

static void copy(char *to, const char *from, size_t bytes, const void *caller) {
  if (bytes == 0) return;
  // A wild pointer is to crash here, in the program, and not in the simulator.
  touch(to), touch(from);
  if (!swrun_call("omp.omnicopy", to, from, bytes, caller)) swrun_copy(to, from, bytes, caller);
}

void omnicopy(void *to, const void *from, size_t bytes) { copy(to, from, bytes, CALLER); }

// Its count of bytes may be of either kind, since it is less than 2 GB.
void omnicopy_c_(void *to, const void *from, const int *bytes) { copy(to, from, *bytes > 0 ? *bytes : 0, CALLER); }

// gfortran's array descriptor.
struct array {
  char *data;
  size_t offset, element_bytes;
  int version;
  signed char rank, type;
  short attribute;
  ptrdiff_t span;
  struct {
    ptrdiff_t stride, lower, upper;
  } dimensions[];
};

static size_t size(const struct array *a) {
  size_t size = 1;
  for (int i = 0; i < a->rank; i++) {
    ptrdiff_t extent = a->dimensions[i].upper - a->dimensions[i].lower + 1;
    size *= extent > 0 ? extent : 0;
  }
  return size;
}

static void copy_array(struct array *to, const struct array *from, const int *count) {
  size_t elements = size(to) < size(from) ? size(to) : size(from);
  if (count) elements = *count > 0 ? *count : 0;
  copy(to->data, from->data, elements * to->element_bytes, CALLER);
}

// The specific procedures of omnicopy_mod.
ALIAS(omnicopy_i4_, copy_array)
ALIAS(omnicopy_i8_, copy_array)
ALIAS(omnicopy_r4_, copy_array)
ALIAS(omnicopy_r8_, copy_array)

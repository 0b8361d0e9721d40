// C++'s operator new, which here knows the line that it allocates for. A
// program's own takes its place.
#include <stddef.h>

#include "call.h"

void *swrun_allocate(size_t bytes, void *site) __attribute__((weak, visibility("default")));
__attribute__((noreturn)) void _ZSt17__throw_bad_allocv(void);

static void *allocate(size_t bytes, void *site) {
  void *block = swrun_allocate(bytes, site);
  if (!block) _ZSt17__throw_bad_allocv();
  return block;
}

static void *new_object(size_t bytes) { return allocate(bytes, __builtin_return_address(0)); }

void *_Znwm(size_t bytes) __attribute__((weak, alias("new_object")));

__attribute__((weak)) void *_Znam(size_t bytes) {
  return _Znwm == new_object ? allocate(bytes, __builtin_return_address(0)) : _Znwm(bytes);
}

// The heap of the cross segment. The simulator looks for the symbol, to know whether processes must share one.
#include "athread_glue.h"

LIBRARY __attribute__((visibility("default"))) void *_sw_xmalloc(size_t bytes) {
  return (void *)REQUEST("xmalloc", bytes, __builtin_return_address(0));
}

LIBRARY void _sw_xfree(void *block) {
  if (block) REQUEST("xfree", block);
}

#include "offload.h"

#include <stdio.h>
#include <stdlib.h>

int swrun_on_cpe;

/* Weak, because a program without regions has no such section. */
extern const struct swrun_region __start_swrun_regions[] __attribute__((weak, visibility("hidden")));
extern const struct swrun_region __stop_swrun_regions[] __attribute__((weak, visibility("hidden")));

const struct swrun_region *swrun_find_region(void (*body)(void *)) {
  for (const struct swrun_region *region = __start_swrun_regions; region != __stop_swrun_regions; region++)
    if (region->body == body)
      return region;
  return NULL;
}

__attribute__((weak)) void swrun_host_only_call(const char *name, const void *return_address) {
  fprintf(stderr, "host-only-call: %s, from %p\n", name, return_address);
  abort();
}

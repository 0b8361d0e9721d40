#include "offload.h"

#include <stddef.h>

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

// The GCC plugin: it finds CPE code, and meters everything for the cost model.
#include "plugin.h"

#include "plugin-version.h"

int plugin_is_GPL_compatible;

int plugin_init(plugin_name_args *plugin, plugin_gcc_version *running) {
  // Only the release is compared: conda-forge's headers describe another build of it.
  if (strcmp(running->basever, gcc_version.basever) != 0) {
    error("the swrun plugin was built for GCC %s, not %s", gcc_version.basever, running->basever);
    return 1;
  }
  if (swrun::register_metering)
    swrun::register_metering(plugin->base_name);
  return 0;
}

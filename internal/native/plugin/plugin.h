// What the parts of the plugin offer to main.cc.
#pragma once

#include "gcc.h"

namespace swrun {

// Registers the passes that describe blocks and trace accesses.
__attribute__((weak)) void register_metering(const char *plugin_name);

} // namespace swrun

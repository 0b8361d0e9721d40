// The headers of the C and C++ front ends, which must come before those of gcc.h.
// Fortran loads the plugin too, so it may use their macros but none of their functions.
#pragma once

#include <utility>
#include <vector>

#include "gcc-plugin.h"

#include "cp/cp-tree.h"
#include "langhooks.h"

// GCC's own headers, in the order that they need.
#pragma once

// The standard headers come first, for GCC's poison names that they use.
#include <algorithm>
#include <fstream>
#include <functional>
#include <map>
#include <set>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "gcc-plugin.h"

#include "backend.h"
#include "target.h"
#include "tree.h"
#include "gimple.h"
#include "tree-pass.h"
#include "ssa.h"
#include "cgraph.h"
#include "context.h"
#include "diagnostic-core.h"
#include "fold-const.h"
#include "stringpool.h"
#include "attribs.h"
#include "gimple-iterator.h"
#include "gimple-walk.h"
#include "gimplify.h"
#include "langhooks.h"
#include "output.h"
#include "tree-cfg.h"
#include "cfgloop.h"
#include "varasm.h"
#include "bversion.h"

#include "processor.h"

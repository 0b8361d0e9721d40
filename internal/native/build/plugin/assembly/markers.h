// Assembly is priced as it was written, whatever GCC makes of its translation. The translated statements cost
// nothing, and empty asm statements among them, the markers, stand for the instructions.
#pragma once

#include "gcc.h"

namespace swrun::assembly {

// An instruction, as the cost model sees it. Registers are numbered through the whole file.
struct Step {
  const char *kind;
  std::vector<int> reads, writes;
  int lanes, bytes;
};

struct Marker {
  enum { code, input, output } role;
  int operand = 0; // the register that an input or output is in
  // Register communication cuts a run of instructions into parts. Each part's marker has the whole run, since the
  // instructions overlap, and says which are its own.
  std::vector<Step> steps = {};
  size_t from = 0, to = 0;
  bool loops = false; // the last step branches to the first
};

const Marker *marker_of(gimple *stmt); // null for any other statement
bool is_translated(gimple *stmt);
bool is_routine(tree function);   // of an assembly file
bool is_scaffolding(tree object); // a variable that the chip would not have

} // namespace swrun::assembly

// The text of an asm statement, taken apart.
#pragma once

#include "gcc.h"

namespace swrun::assembly {

struct Instruction {
  std::string text; // as written
  std::string name; // empty for a label
  std::vector<std::string> operands;
};

std::vector<Instruction> parse(const std::string &text);
void refuse(location_t where, const Instruction &instruction);

// A register of the chip: a word for an integer or a pointer, and otherwise four or more.
class Register {
public:
  explicit Register(tree type);
  tree word() const; // its low 64 bits, which can be assigned
  tree as(tree type) const;
  void set(tree value, gimple_seq *code) const;
  bool is_wide() const { return TREE_CODE(TREE_TYPE(variable)) == ARRAY_TYPE; }
  tree address() const;

private:
  tree variable;
};

} // namespace swrun::assembly

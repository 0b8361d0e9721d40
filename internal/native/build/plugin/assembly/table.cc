// The one table of instructions.
#include "assembly.h"

namespace swrun::assembly {

void define(Table &table, const std::string &names, const Definition &definition) {
  std::istringstream words(names);
  for (std::string name; words >> name;)
    if (definition.cores & core())
      table.emplace(name, definition);
}

const Definition *definition_of(const Instruction &instruction) {
  static Table table;
  if (table.empty()) {
    define_scalars(table);
    define_vectors(table);
    define_chip(table);
  }
  auto found = table.find(instruction.name);
  return found == table.end() ? nullptr : &found->second;
}

bool is_kind(const Instruction &instruction, const char *kind) {
  const Definition *definition = definition_of(instruction);
  return definition && definition->kind && !strcmp(definition->kind, kind);
}

// Its text, or "" if it has none.
std::string result_of(const Instruction &instruction) {
  const Definition *definition = definition_of(instruction);
  size_t place = definition ? definition->shape.find('>') : std::string::npos;
  return place < instruction.operands.size() ? instruction.operands[place] : "";
}

} // namespace swrun::assembly

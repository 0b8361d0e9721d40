// Finds where branches lead, and the loads with which assembly waits for another core or a transfer.
#include "assembly.h"

namespace swrun::assembly {

// 1b is the nearest label 1 before an instruction, and 1f the nearest after. A name is looked for in its own statement
// first.
int find_label(const std::vector<Instruction> &instructions, size_t from, const std::string &name) {
  auto is_label = [&](size_t i, const std::string &text) {
    return instructions[i].name.empty() && instructions[i].text == text;
  };
  if (name.size() > 1 && ISDIGIT(name[0]) && strchr("bf", name.back())) {
    for (size_t i = from; i < instructions.size(); i += name.back() == 'b' ? -1 : 1)
      if (is_label(i, name.substr(0, name.size() - 1)))
        return i;
    return -1;
  }
  int found = -1;
  for (size_t i = 0; i < instructions.size(); i++)
    if (is_label(i, name) && (found < 0 || instructions[i].statement == instructions[from].statement))
      found = i;
  return found;
}

// Adds the scalar loads of some instructions that do nothing but look at the same words again.
static void add_polls(const std::vector<Instruction> &instructions, size_t from, size_t to, std::set<size_t> &polls) {
  std::set<std::string> written;
  std::vector<size_t> loads;
  for (size_t i = from; i < to; i++) {
    const Instruction &next = instructions[i];
    if (is_kind(next, "load") && definition_of(next)->shape == ">wm" && next.operands.size() == 2)
      loads.push_back(i);
    else if (!next.name.empty() && !is_kind(next, "int") && !is_kind(next, "branch") && next.name != "br")
      return;
    written.insert(result_of(next));
  }
  written.erase("");
  for (size_t i : loads)
    if (instructions[i].relocation.empty() && !written.count(split_address(instructions[i].operands[1]).base))
      polls.insert(i);
}

// A loop that waits may be of assembly, or of C around a short statement.
std::set<size_t> find_polls(const std::vector<Instruction> &instructions) {
  constexpr size_t short_statement = 3;
  std::set<size_t> polls;
  for (size_t i = 0, start = 0; i < instructions.size(); i++) {
    const Instruction &next = instructions[i];
    if ((is_kind(next, "branch") || next.name == "br") && !next.operands.empty())
      if (int head = find_label(instructions, i, next.operands.back()); head >= 0)
        add_polls(instructions, head, i, polls);
    if (i + 1 < instructions.size() && instructions[i + 1].statement == next.statement)
      continue;
    if (i - start < short_statement)
      add_polls(instructions, start, i + 1, polls);
    start = i + 1;
  }
  return polls;
}

} // namespace swrun::assembly

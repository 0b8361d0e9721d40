// Splits assembly into labels and instructions, and refuses what stands outside functions.
#include "assembly.h"
#include "plugin.h"

namespace swrun::assembly {

static std::vector<std::string> split(const std::string &text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);)
    parts.push_back(part);
  return parts;
}

static std::string trimmed(const std::string &text) {
  size_t first = text.find_first_not_of(" \t\r");
  return first == std::string::npos ? "" : text.substr(first, text.find_last_not_of(" \t\r") + 1 - first);
}

static void add_statement(std::vector<Instruction> &instructions, std::string text) {
  for (size_t colon; (colon = text.find(':')) < text.find_first_of(" \t,");) {
    instructions.push_back({text.substr(0, colon), "", {}});
    text = trimmed(text.substr(colon + 1));
  }
  if (text.empty())
    return;
  Instruction instruction{text, text.substr(0, text.find_first_of(" \t")), {}};
  for (std::string operand : split(text.substr(instruction.name.size()), ',')) {
    operand.erase(std::remove_if(operand.begin(), operand.end(), [](char c) { return ISSPACE(c); }), operand.end());
    instruction.operands.push_back(operand);
  }
  for (char &c : instruction.name)
    c = TOLOWER(c);
  instructions.push_back(instruction);
}

std::vector<Instruction> parse(const std::string &text) {
  std::vector<Instruction> instructions;
  for (const std::string &line : split(text, '\n'))
    for (const std::string &statement : split(line.substr(0, line.find('#')), ';'))
      add_statement(instructions, trimmed(statement));
  return instructions;
}

void refuse(location_t where, const Instruction &instruction) {
  error_at(where, "swrun cannot simulate the instruction %qs", instruction.text.c_str());
  inform(where, "write it in C; the assembly that swrun knows is %s",
         "memb, rtc, rcid, rcsr, wcsr, synr, sync, synp, putr, putc, getr, getc, faal, faaw, dma, rma, and waits for a "
         "reply word");
}

// GCC does not keep the place of an asm that stands outside functions.
static location_t first_mention(const std::string &word) {
  std::ifstream source(main_input_filename);
  unsigned line = 1;
  for (std::string text; std::getline(source, text); line++)
    if (text.find(word) != std::string::npos) {
      linemap_add(line_table, LC_ENTER, false, main_input_filename, line);
      location_t where = linemap_line_start(line_table, line, 0);
      linemap_add(line_table, LC_LEAVE, false, nullptr, 0);
      return where;
    }
  return UNKNOWN_LOCATION;
}

} // namespace swrun::assembly

void swrun::refuse_toplevel_assembly() {
  using namespace assembly;
  for (asm_node *node = symtab->first_asm_symbol(); node; node = static_cast<asm_node *>(node->next)) {
    tree text = TREE_CODE(node->asm_str) == ASM_EXPR ? ASM_STRING(node->asm_str) : node->asm_str;
    for (const Instruction &instruction : parse(TREE_STRING_POINTER(text)))
      if (!instruction.name.empty() && instruction.name[0] != '.') {
        error_at(first_mention(instruction.name), "swrun cannot simulate the instruction %qs outside a function",
                 instruction.text.c_str());
        break;
      }
  }
}

// What the meter needs to know of translated code: its markers, and the places that tell it from C.
#include "assembly.h"

namespace swrun::assembly {
namespace {

constexpr char marker_text[] = "# swrun marker ", routine_attribute[] = "swrun routine",
               scaffolding_name[] = "swrun_scaffolding";
constexpr int longest_gap = 12; // in lines of the source, between two instructions

std::vector<Marker> markers;
std::set<location_t> translated;

const std::vector<std::string> &lines_of(const std::string &file) {
  static std::map<std::string, std::vector<std::string>> files;
  auto [entry, is_new] = files.try_emplace(file);
  if (is_new) {
    std::ifstream source(file);
    for (std::string line; std::getline(source, line);)
      entry->second.push_back(line);
  }
  return entry->second;
}

// Moves to just after the next mention of an instruction in a string, unless the statement ends first.
void find_mention(const std::vector<std::string> &lines, const std::string &name, size_t *line, size_t *column) {
  for (size_t at = *line, from = *column; at < std::min(lines.size(), *line + longest_gap); at++, from = 0) {
    std::string text = lines[at].substr(0, lines[at].find("//"));
    for (size_t found; (found = text.find(name, from)) != std::string::npos; from = found + 1) {
      bool begins = found == 0 || !is_in_name(text[found - 1]) || (found > 1 && text[found - 2] == '\\');
      if (begins && !ISALNUM(text[found + name.size()]) && text.find('"') < found) {
        *line = at, *column = found + 1;
        return;
      }
    }
    if (text.find(");") != std::string::npos)
      return;
  }
}

} // namespace

// A location that no statement of C has.
location_t translated_location(const char *file, int line, bool in_system_header) {
  static std::map<std::pair<std::string, int>, location_t> made;
  auto [entry, is_new] = made.try_emplace({file, line});
  if (is_new) {
    linemap_add(line_table, LC_ENTER, in_system_header, entry->first.first.c_str(), line);
    entry->second = linemap_line_start(line_table, line, 0);
    linemap_add(line_table, LC_LEAVE, false, nullptr, 0);
    translated.insert(entry->second);
  }
  return entry->second;
}

// GCC knows only where a statement begins, so its instructions are looked for in the source.
void locate(std::vector<Instruction> &instructions, location_t statement) {
  expanded_location start = expand_location(statement);
  std::string file = start.file ? start.file : main_input_filename;
  size_t line = std::max(start.line, 1) - 1, column = 0;
  for (Instruction &next : instructions) {
    if (!next.file.empty()) {
      next.where = translated_location(next.file.c_str(), next.line);
      continue;
    }
    if (!next.name.empty() && instructions.size() > 1)
      find_mention(lines_of(file), next.text.substr(0, next.name.size()), &line, &column);
    next.where = translated_location(file.c_str(), line + 1, start.sysp);
  }
}

size_t add_marker(const Marker &marker, tree value, bool uses_memory) {
  vec<tree, va_gc> *inputs = nullptr, *clobbers = nullptr;
  if (value)
    vec_safe_push(inputs, build_tree_list(build_tree_list(NULL_TREE, build_string(sizeof "X", "X")), value));
  if (uses_memory) // so that its loads and stores are made on every trip
    vec_safe_push(clobbers, build_tree_list(NULL_TREE, build_string(sizeof "memory", "memory")));
  std::string text = marker_text + std::to_string(markers.size());
  gasm *statement = gimple_build_asm_vec(text.c_str(), inputs, nullptr, clobbers, nullptr);
  gimple_asm_set_volatile(statement, true);
  if (!options.verdicts)
    emit(statement);
  markers.push_back(marker);
  return markers.size() - 1;
}

Marker &marker_at(size_t index) { return markers[index]; }

const Marker *marker_of(gimple *stmt) {
  gasm *statement = dyn_cast<gasm *>(stmt);
  if (!statement || !startswith(gimple_asm_string(statement), marker_text))
    return nullptr;
  size_t index = atol(gimple_asm_string(statement) + strlen(marker_text));
  return index < markers.size() ? &markers[index] : nullptr;
}

void mark_routine(tree function) { add_attribute(function, routine_attribute, ""); }

bool is_routine(tree function) { return lookup_attribute(routine_attribute, DECL_ATTRIBUTES(function)); }

bool is_translated(gimple *stmt) {
  return is_routine(current_function_decl) || translated.count(LOCATION_LOCUS(gimple_location(stmt)));
}

tree scaffolding(tree type) {
  tree variable = create_tmp_var(type, scaffolding_name);
  TREE_ADDRESSABLE(variable) = true;
  return variable;
}

bool is_scaffolding(tree object) {
  return DECL_P(object) && DECL_NAME(object) && startswith(IDENTIFIER_POINTER(DECL_NAME(object)), scaffolding_name);
}

} // namespace swrun::assembly

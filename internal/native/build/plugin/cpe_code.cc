// Decides which functions are CPE code: target regions, functions with
// declare target, and whatever those reach within this file.
#include "plugin.h"

namespace swrun {

static bool has_attribute(cgraph_node *function, const char *name) {
  return lookup_attribute(name, DECL_ATTRIBUTES(function->decl));
}

bool is_offloaded_parallel(cgraph_node *function) {
  ipa_ref *use;
  for (unsigned i = 0; options.offloading && function->iterate_referring(i, use); i++)
    if (tree callee = use->stmt && is_gimple_call(use->stmt) ? gimple_call_fndecl(use->stmt) : NULL_TREE)
      if (startswith(IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(callee)), "GOMP_parallel"))
        return true;
  return false;
}

bool is_region(cgraph_node *function) {
  return has_attribute(function, "omp target entrypoint") || is_offloaded_parallel(function);
}

// The routines that a Fortran file names in SWGOMP's !$swgomp entry(NAME), which is a comment to GCC.
static std::set<std::string> swgomp_entries(const char *path) {
  const std::string directive = "$swgompentry(";
  std::set<std::string> names;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    std::string text;
    for (char c : line)
      if (!ISSPACE(c))
        text += TOLOWER(c);
    if (text.empty() || !strchr("!c*", text[0]) || text.compare(1, directive.size(), directive) != 0)
      continue;
    std::istringstream list(text.substr(1 + directive.size(), text.find(')') - 1 - directive.size()));
    for (std::string name; std::getline(list, name, ',');)
      names.insert(name);
  }
  return names;
}

static bool is_swgomp_entry(cgraph_node *function) {
  if (!lang_GNU_Fortran() || !DECL_NAME(function->decl))
    return false;
  static const std::set<std::string> entries = swgomp_entries(main_input_filename);
  return entries.count(IDENTIFIER_POINTER(DECL_NAME(function->decl)));
}

static bool is_declared_target(cgraph_node *function) {
  return (has_attribute(function, "omp declare target") && !has_attribute(function, "omp declare target host")) ||
         is_swgomp_entry(function);
}

std::string symbol_of(symtab_node *symbol) {
  return targetm.strip_name_encoding(IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(symbol->decl)));
}

static bool is_outlined(cgraph_node *function) { return symbol_of(function).find("._omp_") != std::string::npos; }

// An outlined construct goes by the name of the routine in which it was written.
std::string source_name(cgraph_node *function) {
  ipa_ref *use;
  if (is_outlined(function) && function->iterate_referring(0, use))
    if (cgraph_node *parent = dyn_cast<cgraph_node *>(use->referring))
      return source_name(parent);
  std::string name = lang_hooks.decl_printable_name(function->decl, 1);
  return name == "MAIN__" ? "main" : name; // a Fortran program that has no name
}

// In the order of their declarations, which does not depend on host addresses.
std::vector<cgraph_node *> defined_functions() {
  std::vector<cgraph_node *> functions;
  cgraph_node *function;
  FOR_EACH_DEFINED_FUNCTION(function) functions.push_back(function);
  std::sort(functions.begin(), functions.end(),
            [](cgraph_node *a, cgraph_node *b) { return DECL_UID(a->decl) < DECL_UID(b->decl); });
  return functions;
}

// Fortran can call a procedure of the same file through a second declaration.
cgraph_node *definition_of(cgraph_node *function) {
  if (function->definition)
    return function;
  for (symtab_node *same = symtab_node::get_for_asmname(DECL_ASSEMBLER_NAME(function->decl)); same;
       same = same->next_sharing_asm_name)
    if (same->definition)
      return dyn_cast<cgraph_node *>(same);
  return nullptr;
}

enum class Follow { code, code_and_data };

static void add_reachable(Symbols &found, symtab_node *root, Follow follow) {
  std::vector<symtab_node *> pending;
  auto visit = [&](symtab_node *symbol) {
    if (cgraph_node *function = dyn_cast<cgraph_node *>(symbol))
      symbol = definition_of(function);
    else if (follow == Follow::code)
      return;
    if (symbol && found.insert(symbol).second)
      pending.push_back(symbol);
  };
  for (visit(root); !pending.empty();) {
    symtab_node *symbol = pending.back();
    pending.pop_back();
    ipa_ref *reference;
    for (unsigned i = 0; symbol->iterate_reference(i, reference); i++)
      visit(reference->referred);
    FOR_EACH_ALIAS(symbol, reference) visit(reference->referring);
    if (cgraph_node *function = dyn_cast<cgraph_node *>(symbol))
      for (cgraph_edge *call = function->callees; call; call = call->next_callee)
        visit(call->callee);
  }
}

// Fortran's copy and finalisation helpers cannot be given a directive.
static bool is_generated(cgraph_node *function) {
  return lang_GNU_Fortran() && DECL_NAME(function->decl) &&
         startswith(IDENTIFIER_POINTER(DECL_NAME(function->decl)), "__");
}

CpeCode find_cpe_code() {
  CpeCode code;
  std::vector<cgraph_node *> functions = defined_functions();
  for (cgraph_node *function : functions)
    if (options.slave || is_region(function) || is_declared_target(function))
      add_reachable(code.certain, function, Follow::code);

  // An override or a callback in the caller's own file needs no directive either.
  bool may_use_pointers = false;
  for (cgraph_node *function : functions)
    if (code.certain.count(function)) {
      may_use_pointers |= is_region(function) || function->indirect_calls;
      add_reachable(code.possible, function, Follow::code_and_data);
    }
  for (cgraph_node *function : functions)
    if (options.offloading ||
        (function->address_taken && !is_outlined(function) && (may_use_pointers || is_generated(function))))
      add_reachable(code.possible, function, Follow::code_and_data);
  return code;
}

} // namespace swrun

// A file that differs between the MPE and CPEs is compiled for each, and the two
// objects are joined. They share their variables, and each has its own functions.
#include "plugin.h"

namespace swrun {

// GCC numbers local symbols as it meets them, which the two sides do
// differently, so those go by their line and their order within it.
static std::map<symtab_node *, std::string> name_all_symbols() {
  std::vector<symtab_node *> symbols;
  symtab_node *each;
  FOR_EACH_DEFINED_SYMBOL(each) symbols.push_back(each);
  std::sort(symbols.begin(), symbols.end(),
            [](symtab_node *a, symtab_node *b) { return DECL_UID(a->decl) < DECL_UID(b->decl); });

  std::map<symtab_node *, std::string> names;
  std::map<std::string, int> taken;
  for (symtab_node *symbol : symbols) {
    std::string name = symbol_of(symbol);
    if (size_t dot = name.find('.'); dot != std::string::npos) {
      cgraph_node *function = dyn_cast<cgraph_node *>(symbol);
      name = name.substr(0, dot) + (function && is_region(function) ? ".target." : ".") +
             std::to_string(DECL_SOURCE_LINE(symbol->decl));
      name += '.' + std::to_string(taken[name]++);
    }
    names[symbol] = name + '.' + options.unit;
  }
  return names;
}

// A name that both sides give to the symbol, and no other object uses.
std::string shared_name(symtab_node *symbol) {
  static const std::map<symtab_node *, std::string> names = name_all_symbols();
  return names.at(symbol);
}

std::string twin_of(cgraph_node *function) { return shared_name(function) + ".cpe"; }

static void export_as(symtab_node *symbol, const std::string &name) {
  symtab->change_decl_assembler_name(symbol->decl, get_identifier(name.c_str()));
  SET_DECL_RTL(symbol->decl, NULL);
  TREE_PUBLIC(symbol->decl) = true;
  DECL_VISIBILITY(symbol->decl) = VISIBILITY_HIDDEN;
  DECL_VISIBILITY_SPECIFIED(symbol->decl) = true;
}

// The CPE side's definitions are weak: they count only where the MPE side has none.
void share_variables() {
  varpool_node *variable;
  FOR_EACH_DEFINED_VARIABLE(variable) {
    tree decl = variable->decl;
    if (!TREE_PUBLIC(decl)) {
      // GCC's own tables, such as a region's sizes, stay private like constants.
      if (TREE_READONLY(decl) || startswith(symbol_of(variable).c_str(), "."))
        continue;
      export_as(variable, shared_name(variable));
      DECL_COMMON(decl) = false;
    }
    if (options.cpe_side && !DECL_COMMON(decl) && !DECL_EXTERNAL(decl))
      DECL_WEAK(decl) = true;
  }
}

static void make_twin(cgraph_node *function) {
  std::string symbol = symbol_of(function), twin = twin_of(function);
  bool is_public = TREE_PUBLIC(function->decl) && !DECL_COMDAT(function->decl);
  if (!is_public && !function->address_taken)
    function->make_decl_local();
  function->dissolve_same_comdat_group_list();
  function->set_comdat_group(NULL);
  DECL_COMDAT(function->decl) = DECL_WEAK(function->decl) = false;
  DECL_STATIC_CONSTRUCTOR(function->decl) = DECL_STATIC_DESTRUCTOR(function->decl) = false;
  if (!is_public && !function->address_taken)
    return;
  export_as(function, twin);
  if (is_public) // for a function that only this side has
    fprintf(asm_out_file, "\t.weak %s\n\t.set %s, %s\n", symbol.c_str(), symbol.c_str(), twin.c_str());
}

void keep_only_twins(const Symbols &cpe_code) {
  for (cgraph_node *function : defined_functions())
    if (cpe_code.count(function) && !DECL_EXTERNAL(function->decl))
      make_twin(function);

  std::vector<symtab_node *> unused;
  symtab_node *symbol;
  FOR_EACH_DEFINED_SYMBOL(symbol) if (!cpe_code.count(symbol)) unused.push_back(symbol);
  for (symtab_node *host_only : unused)
    host_only->remove();
}

} // namespace swrun

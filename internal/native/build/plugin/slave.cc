// The vendor's rule for a file that is compiled for CPEs: every function that it
// defines or names has slave_ before its symbol. Data keeps its name.
#include "plugin.h"

namespace swrun {

bool has_slave_prefix(const std::string &symbol) { return startswith(symbol.c_str(), "slave_"); }

static tree with_slave_prefix(const std::string &symbol) {
  return get_identifier((has_slave_prefix(symbol) ? symbol : "slave_" + symbol).c_str());
}

// GCC's intrinsics and our own glue are the same on both sides.
static bool serves_both_sides(cgraph_node *function) {
  tree decl = function->decl;
  bool intrinsic = fndecl_built_in_p(decl) && startswith(IDENTIFIER_POINTER(DECL_NAME(decl)), "__");
  bool optional = function->weakref || (DECL_WEAK(decl) && DECL_IN_SYSTEM_HEADER(decl));
  return !function->definition && (intrinsic || optional || startswith(symbol_of(function).c_str(), "swrun_"));
}

// A virtual table is data, but it lists one side's functions.
static bool is_own_virtual_table(symtab_node *variable) {
  std::string symbol = symbol_of(variable), kind = symbol.substr(0, 4);
  if (kind != "_ZTV" && kind != "_ZTT" && kind != "_ZTC")
    return false;
  if (!DECL_EXTERNAL(variable->decl))
    return true;
  return symbol.find("__cxxabiv1") == std::string::npos &&
         !DECL_IN_SYSTEM_HEADER(TYPE_NAME(DECL_CONTEXT(variable->decl)));
}

void apply_slave_rule() {
  symtab_node *symbol;
  FOR_EACH_SYMBOL(symbol) {
    cgraph_node *function = dyn_cast<cgraph_node *>(symbol);
    if (function ? serves_both_sides(function) : !is_own_virtual_table(symbol))
      continue;
    if (tree group = symbol->get_comdat_group()) // or the linker would keep one side's copy for both
      symbol->set_comdat_group(with_slave_prefix(IDENTIFIER_POINTER(group)));
    if (TREE_PUBLIC(symbol->decl)) {
      SET_DECL_RTL(symbol->decl, NULL);
      symtab->change_decl_assembler_name(symbol->decl, with_slave_prefix(symbol_of(symbol)));
    }
  }
}

} // namespace swrun

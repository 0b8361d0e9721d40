// On the chip an LDM address is a constant, which may initialise a static
// variable. Here it differs from CPE to CPE, so the section .swrun.ldm_pointers
// lists pairs of thread-local offsets: where an address goes, and of what.
#include "plugin.h"

#include "rtl.h"

namespace swrun {

static bool is_in_own_ldm(symtab_node *variable) {
  return variable->get_section() && startswith(variable->get_section(), ".swrun_ldm");
}

// Nobody could tell if each CPE had a copy of such a variable.
static bool is_only_read(varpool_node *variable) {
  ipa_ref *use;
  for (unsigned i = 0; variable->iterate_referring(i, use); i++)
    if (use->use != IPA_REF_LOAD)
      return false;
  return !TREE_PUBLIC(variable->decl);
}

static void admit_ldm_pointer(varpool_node *holder, tree target) {
  if (!DECL_THREAD_LOCAL_P(holder->decl) && is_only_read(holder))
    move_to_ldm(holder->decl, ".swrun_ldm");
  std::vector<std::string> places = places_of(target);
  if (is_in_own_ldm(holder) && std::count(places.begin(), places.end(), "ldm"))
    return;
  error_at(DECL_SOURCE_LOCATION(holder->decl),
           "swrun cannot initialise %qD with the LDM address of %qD, which differs from CPE to CPE here", holder->decl,
           target);
  inform(DECL_SOURCE_LOCATION(holder->decl), "declare both %<__thread_local%>, or assign the address at run time");
}

static bool initialises(ipa_ref *use, tree variable) {
  cgraph_node *function = dyn_cast<cgraph_node *>(use->referring);
  if (!function || symbol_of(function).find("__static_initialization") == std::string::npos)
    return false;
  // GCC also walks an array whose elements need no constructor.
  tree type = TYPE_MAIN_VARIANT(strip_array_types(TREE_TYPE(variable)));
  for (cgraph_edge *call = function->callees; call && use->use == IPA_REF_ADDR; call = call->next_callee)
    if (DECL_CXX_CONSTRUCTOR_P(call->callee->decl) && DECL_CONTEXT(call->callee->decl) == type)
      return true;
  return use->use == IPA_REF_STORE;
}

// The vendor's qualifiers only name a section, so nothing there would run it for each CPE either.
static void warn_of_constructor(varpool_node *variable) {
  ipa_ref *use;
  for (unsigned i = 0; variable->iterate_referring(i, use); i++)
    if (initialises(use, variable->decl)) {
      warning_at(DECL_SOURCE_LOCATION(variable->decl), 0,
                 "%qD is in LDM, and no CPE runs its constructor or initialiser; set it in the kernel", variable->decl);
      return;
    }
}

void admit_ldm_pointers() {
  varpool_node *holder;
  FOR_EACH_DEFINED_VARIABLE(holder) {
    if (is_in_own_ldm(holder))
      warn_of_constructor(holder);
    ipa_ref *reference;
    for (unsigned i = 0; holder->iterate_reference(i, reference); i++)
      if (tree target = reference->referred->decl;
          reference->use == IPA_REF_ADDR && VAR_P(target) && DECL_THREAD_LOCAL_P(target))
        admit_ldm_pointer(holder, target);
  }
}

static bool (*target_integer)(rtx, unsigned, int);

static bool write_integer(rtx value, unsigned bytes, int aligned) {
  rtx symbol, offset;
  split_const(value, &symbol, &offset);
  if (!SYMBOL_REF_P(symbol) || !SYMBOL_REF_TLS_MODEL(symbol))
    return target_integer(value, bytes, aligned);
  const char *name = targetm.strip_name_encoding(XSTR(symbol, 0));
  if (!(in_section->common.flags & SECTION_TLS))
    error("swrun cannot keep the LDM address of %qs in a static initialiser; assign it at run time", name);
  fprintf(asm_out_file, "1:\t.quad 0\n\t.pushsection .swrun.ldm_pointers, \"?\", @progbits\n%s%s\t.popsection\n",
          processor::thread_local_offset("1b", 0).c_str(), processor::thread_local_offset(name, INTVAL(offset)).c_str());
  return true;
}

void register_ldm_pointers() { target_integer = std::exchange(targetm.asm_out.integer, write_integer); }

} // namespace swrun

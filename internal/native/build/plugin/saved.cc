// A static variable that CPE code sets before each use, as one that Fortran's
// initialiser has made SAVE, is shared by all CPEs. GCC would drop its stores
// and so hide the race, which another compiler or level brings back.
#include "plugin.h"

namespace swrun {

void keep_static_stores(const Symbols &cpe_code) {
  for (symtab_node *symbol : cpe_code) {
    ipa_ref *reference;
    for (unsigned i = 0; symbol->iterate_reference(i, reference); i++) {
      tree variable = reference->referred->decl;
      if (!VAR_P(variable) || TREE_PUBLIC(variable) || DECL_THREAD_LOCAL_P(variable) || DECL_ARTIFICIAL(variable))
        continue;
      bool own = decl_function_context(variable) == symbol->decl;
      if (reference->use == IPA_REF_STORE && (own || !AGGREGATE_TYPE_P(TREE_TYPE(variable))))
        reference->referred->force_output = true;
    }
  }
}

} // namespace swrun

// GCC reaches a variable that a region maps through a pointer, and forgets there
// that it is volatile. A loop that polls it would then load it only once.
#include "plugin.h"

namespace swrun {

static tree restore_volatile(tree *operand, int *, void *) {
  if (TREE_CODE(*operand) == MEM_REF && TYPE_VOLATILE(TREE_TYPE(*operand)))
    TREE_THIS_VOLATILE(*operand) = TREE_SIDE_EFFECTS(*operand) = true;
  return NULL_TREE;
}

static const pass_data volatile_data = {
    GIMPLE_PASS, "swrun-volatile", OPTGROUP_NONE, TV_NONE, PROP_gimple_any, 0, 0, 0, 0};

struct Volatile : gimple_opt_pass {
  Volatile() : gimple_opt_pass(volatile_data, g) {}

  bool gate(function *) override { return flag_openmp; }

  unsigned execute(function *function) override {
    walk_stmt_info walk = {};
    walk_gimple_seq(gimple_body(function->decl), nullptr, restore_volatile, &walk);
    return 0;
  }
};

void register_volatile(const char *plugin_name) {
  register_pass_info where = {new Volatile, "omplower", 1, PASS_POS_INSERT_AFTER};
  register_callback(plugin_name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &where);
}

} // namespace swrun

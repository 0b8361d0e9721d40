// To pass an internal procedure as an argument, GCC writes code on the stack.
// This pass has it take a ready-made thunk instead; see glue/thunks.c.
#include "plugin.h"

namespace swrun {

static const pass_data trampolines_data = {
    GIMPLE_PASS, "swrun-trampolines", OPTGROUP_NONE, TV_NONE, PROP_cfg, 0, 0, 0, 0};

struct Trampolines : gimple_opt_pass {
  Trampolines() : gimple_opt_pass(trampolines_data, g) {}

  unsigned execute(function *body) override {
    basic_block block;
    FOR_EACH_BB_FN(block, body)
      for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
        retarget(gsi_stmt(at), BUILT_IN_INIT_TRAMPOLINE, "swrun_make_thunk");
        retarget(gsi_stmt(at), BUILT_IN_ADJUST_TRAMPOLINE, "swrun_thunk_in");
      }
    return 0;
  }

  static void retarget(gimple *statement, built_in_function builtin, const char *replacement) {
    if (!is_gimple_call(statement))
      return;
    tree callee = gimple_call_fndecl(statement);
    if (callee && fndecl_built_in_p(callee, builtin))
      gimple_call_set_fndecl(statement, build_fn_decl(replacement, TREE_TYPE(callee)));
  }
};

void register_trampolines(const char *plugin_name) {
  register_pass_info where = {new Trampolines, "cfg", 1, PASS_POS_INSERT_AFTER};
  register_callback(plugin_name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &where);
}

} // namespace swrun

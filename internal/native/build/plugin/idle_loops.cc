// The SW26010's own compiler removes a loop that only reads plain memory, as its objects
// show. GCC would read once and hang, so a program that ends on the chip would not end here.
#include "plugin.h"

namespace swrun {

static bool only_reads(class loop *loop) {
  bool reads = false, idle = gsi_end_p(gsi_start_phis(loop->header));
  basic_block *blocks = get_loop_body(loop);
  for (unsigned i = 0; idle && i < loop->num_nodes; i++)
    for (gimple_stmt_iterator at = gsi_start_bb(blocks[i]); !gsi_end_p(at); gsi_next(&at)) {
      gimple *stmt = gsi_stmt(at);
      reads |= gimple_assign_load_p(stmt);
      idle &= !gimple_has_side_effects(stmt) && !gimple_store_p(stmt) && !is_gimple_call(stmt) && !is_a<gasm *>(stmt);
    }
  free(blocks);
  return reads && idle;
}

static const pass_data idle_loops_data = {
    GIMPLE_PASS, "*swrun-idle-loops", OPTGROUP_NONE, TV_NONE, PROP_cfg | PROP_ssa, 0, 0, 0, 0};

struct IdleLoops : gimple_opt_pass {
  IdleLoops() : gimple_opt_pass(idle_loops_data, g) {}

  bool gate(function *) override { return optimize; }

  unsigned execute(function *function) override {
    for (class loop *loop : loops_list(function, LI_ONLY_INNERMOST)) {
      gimple_stmt_iterator test = gsi_last_bb(loop->header);
      if (gsi_end_p(test) || !is_a<gcond *>(gsi_stmt(test)) || !only_reads(loop))
        continue;
      loop->finite_p = true;
      warning_at(gimple_location(gsi_stmt(test)), 0,
                 "%<sw5cc%> removes this loop, so nothing waits here; declare the word that it reads %<volatile%>");
    }
    return 0;
  }
};

void register_idle_loops(const char *plugin_name) {
  register_pass_info where = {new IdleLoops, "ssa", 1, PASS_POS_INSERT_AFTER};
  register_callback(plugin_name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &where);
}

} // namespace swrun

// Some of GCC's passes take time that grows with the square of a function's size,
// and tracing makes a function several times larger. A large function goes without
// them. It has been described by then, so they would only tune it for the host.
#include "meter.h"

namespace swrun::meter {
namespace {

constexpr int most_blocks = 400;

// A debugger still finds the lines, and the variables that stay in one place.
void stop_tracking_variables(function *fn) {
  if (!flag_var_tracking)
    return;
  flag_var_tracking_assignments = -1; // how GCC itself says that what it has noted is to be dropped
  basic_block bb;
  FOR_EACH_BB_FN(bb, fn)
    for (gimple_stmt_iterator at = gsi_start_bb(bb); !gsi_end_p(at);)
      if (gimple_debug_bind_p(gsi_stmt(at)))
        gsi_remove(&at, true);
      else
        gsi_next(&at);
}

} // namespace

void spare_large_function(function *fn) {
  if (!optimize || n_basic_blocks_for_fn(fn) <= most_blocks)
    return;
  stop_tracking_variables(fn);
  optimize = 1;
  flag_tree_dom = flag_tree_fre = flag_tree_vrp = flag_tree_dse = flag_thread_jumps = 0;
  flag_gcse = flag_rerun_cse_after_loop = flag_cse_follow_jumps = flag_dse = flag_move_loop_invariants = 0;
  flag_expensive_optimizations = flag_ree = flag_lra_remat = flag_if_conversion2 = 0;
  flag_schedule_insns_after_reload = 0;
  flag_ira_region = IRA_REGION_ONE;
  // GCC goes back to the file's own options when it takes up the next function.
  optimization_current_node = build_optimization_node(&global_options, &global_options_set);
  DECL_FUNCTION_SPECIFIC_OPTIMIZATION(fn->decl) = optimization_current_node;
}

} // namespace swrun::meter

// Notes where the source itself asks how many threads there are. GCC adds such
// calls for each worksharing loop, and those say nothing of the rest of a region.
#include "plugin.h"

namespace swrun {

static std::set<location_t> countings;

static bool counts_threads(tree callee) {
  static const std::set<std::string> routines{"omp_get_num_threads", "omp_get_max_threads", "omp_get_num_procs"};
  return callee && DECL_NAME(callee) && routines.count(IDENTIFIER_POINTER(DECL_NAME(callee)));
}

static tree note_counting(gimple_stmt_iterator *at, bool *, walk_stmt_info *) {
  gimple *stmt = gsi_stmt(*at);
  if (is_gimple_call(stmt) && counts_threads(gimple_call_fndecl(stmt)))
    countings.insert(get_pure_location(gimple_location(stmt)));
  return NULL_TREE;
}

static const pass_data countings_data = {
    GIMPLE_PASS, "*swrun-countings", OPTGROUP_NONE, TV_NONE, PROP_gimple_any, 0, 0, 0, 0};

struct Countings : gimple_opt_pass {
  Countings() : gimple_opt_pass(countings_data, g) {}

  bool gate(function *) override { return flag_openmp; }

  unsigned execute(function *function) override {
    walk_stmt_info walk = {};
    walk_gimple_seq(gimple_body(function->decl), note_counting, nullptr, &walk);
    return 0;
  }
};

void register_countings(const char *plugin_name) {
  register_pass_info where = {new Countings, "omplower", 1, PASS_POS_INSERT_BEFORE};
  register_callback(plugin_name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &where);
}

bool is_counting(cgraph_edge *call) {
  return call->call_stmt && countings.count(get_pure_location(gimple_location(call->call_stmt)));
}

} // namespace swrun

// std::min and std::max take and return references, which hide a reduction.
#include "verdict.h"

#include "cfgcleanup.h"

namespace swrun::verdict {
namespace {

tree_code operation_of(gcall *call) {
  std::string name = meter::callee_of(call);
  if (gimple_call_num_args(call) != 2)
    return ERROR_MARK;
  if (startswith(name.c_str(), "_ZSt3maxI"))
    return MAX_EXPR;
  return startswith(name.c_str(), "_ZSt3minI") ? MIN_EXPR : ERROR_MARK;
}

// The load that is the only use of a call's result, with no store in between.
gassign *only_load(gcall *call) {
  tree result = gimple_call_lhs(call);
  use_operand_p use;
  gimple *user;
  if (!result || TREE_CODE(result) != SSA_NAME || !single_imm_use(result, &use, &user) ||
      !gimple_assign_load_p(user) || TREE_CODE(gimple_assign_rhs1(user)) != MEM_REF)
    return nullptr;
  tree type = TREE_TYPE(gimple_assign_lhs(user));
  bool number = TREE_CODE(type) == INTEGER_TYPE || SCALAR_FLOAT_TYPE_P(type);
  bool whole = POINTER_TYPE_P(TREE_TYPE(result)) && types_compatible_p(type, TREE_TYPE(TREE_TYPE(result)));
  bool follows = gimple_vuse(user) == (gimple_vdef(call) ? gimple_vdef(call) : gimple_vuse(call));
  return number && whole && follows ? as_a<gassign *>(user) : nullptr;
}

void open_extreme(gcall *call, gassign *load) {
  gimple_stmt_iterator at = gsi_for_stmt(load);
  tree values[2];
  for (unsigned i = 0; i < 2; i++) {
    values[i] = make_ssa_name(TREE_TYPE(gimple_assign_lhs(load)));
    gassign *read = gimple_build_assign(values[i], build_simple_mem_ref(gimple_call_arg(call, i)));
    gimple_set_location(read, gimple_location(call));
    gimple_set_vuse(read, gimple_vuse(call));
    gsi_insert_before(&at, read, GSI_SAME_STMT);
  }
  gimple_assign_set_rhs_with_ops(&at, operation_of(call), values[0], values[1]);
  update_stmt(gsi_stmt(at));
  basic_block bb = gimple_bb(call);
  at = gsi_for_stmt(call);
  unlink_stmt_vdef(call);
  gsi_remove(&at, true);
  release_defs(call);
  gimple_purge_dead_eh_edges(bb);
}

} // namespace

void open_extremes(function *fn) {
  std::vector<gcall *> calls;
  basic_block bb;
  FOR_EACH_BB_FN(bb, fn)
    for (gimple *stmt : meter::statements_of(bb))
      if (gcall *call = dyn_cast<gcall *>(stmt); call && operation_of(call) != ERROR_MARK)
        calls.push_back(call);
  for (gcall *call : calls)
    if (gassign *load = only_load(call))
      open_extreme(call, load);
  if (!calls.empty())
    delete_unreachable_blocks();
}

} // namespace swrun::verdict

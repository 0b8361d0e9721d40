// The pass runs before GCC tunes code for the host, so it foresees the two
// later steps that any compiler for the chip would take: strength reduction,
// and conditional moves.
#include "meter.h"

namespace swrun::meter {
namespace {

basic_block past_empty_block(basic_block bb) {
  return single_pred_p(bb) && single_succ_p(bb) && statements_of(bb).empty() ? single_succ(bb) : bb;
}

} // namespace

// Whether it computes an integer that grows evenly with its loop's trips.
bool is_induction(gimple *stmt) {
  if (!optimize || !is_gimple_assign(stmt) || gimple_vuse(stmt))
    return false;
  class loop *loop = gimple_bb(stmt)->loop_father;
  tree result = gimple_assign_lhs(stmt);
  affine_iv iv;
  return loop_outer(loop) && (INTEGRAL_TYPE_P(TREE_TYPE(result)) || POINTER_TYPE_P(TREE_TYPE(result))) &&
         simple_iv(loop, loop, result, &iv, true);
}

// Whether it is index arithmetic that one stepping pointer would replace.
bool only_forms_addresses(gimple *stmt) {
  if (!is_induction(stmt))
    return false;
  tree result = gimple_assign_lhs(stmt);
  imm_use_iterator uses;
  use_operand_p use;
  FOR_EACH_IMM_USE_FAST(use, uses, result) {
    gimple *user = USE_STMT(use);
    bool addresses = gimple_assign_single_p(user) && gimple_vuse(user) && gimple_assign_rhs1(user) != result;
    if (!is_gimple_debug(user) && !addresses && !is_induction(user))
      return false;
  }
  return true;
}

// Whether the block's test only chooses between values that are already there.
bool becomes_select(basic_block test) {
  return optimize && EDGE_COUNT(test->succs) == 2 &&
         past_empty_block(EDGE_SUCC(test, 0)->dest) == past_empty_block(EDGE_SUCC(test, 1)->dest);
}

} // namespace swrun::meter

// Which products the chip's compiler fuses with a sum. They are always priced so,
// and round once if the user asks for that.
#include "meter.h"

#include "internal-fn.h"

namespace swrun::meter {
namespace {

bool is_in_hardware(tree type) {
  tree lane = VECTOR_TYPE_P(type) ? TREE_TYPE(type) : type;
  return (TYPE_MODE(lane) == SFmode || TYPE_MODE(lane) == DFmode) && (lane == type || int_size_in_bytes(type) >= 16);
}

// The host's multiply-add is written for vectors, so a scalar goes through the first lane of one.
void fuse(Tracer &tracer, gimple *sum, gassign *multiply) {
  tree product = gimple_get_lhs(multiply), type = TREE_TYPE(product);
  tree wide = VECTOR_TYPE_P(type) ? type : build_vector_type(type, 16 / int_size_in_bytes(type));
  auto operand = [&](tree value, bool negated) {
    value = tracer.value(type, negated ? build1(NEGATE_EXPR, type, value) : value);
    return wide == type ? value : tracer.value(wide, build_vector_from_val(wide, value));
  };
  bool first = gimple_assign_rhs1(sum) == product, subtracts = gimple_assign_rhs_code(sum) == MINUS_EXPR;
  tree a = operand(gimple_assign_rhs1(multiply), subtracts && !first), b = operand(gimple_assign_rhs2(multiply), false);
  tree c = operand(first ? gimple_assign_rhs2(sum) : gimple_assign_rhs1(sum), subtracts && first);
  gcall *call = gimple_build_call_internal(IFN_FMA, 3, a, b, c);
  gimple_call_set_nothrow(call, true);
  tree result = make_ssa_name(wide, call);
  gimple_call_set_lhs(call, result);
  tracer.add(call);
  if (wide != type)
    result = tracer.value(type, build3(BIT_FIELD_REF, type, result, TYPE_SIZE(type), bitsize_zero_node));
  tracer.place_before(sum);
  gimple_stmt_iterator at = gsi_for_stmt(sum);
  gimple_assign_set_rhs_from_tree(&at, result);
  update_stmt(gsi_stmt(at));
}

} // namespace

// GCC's rule on a target with fused multiply-add, which the host may lack: a
// product disappears if every use of it is a sum in the same block.
bool fuses(gassign *multiply, Fused &fused) {
  tree product = gimple_assign_lhs(multiply);
  if (gimple_assign_rhs_code(multiply) != MULT_EXPR || !FLOAT_TYPE_P(TREE_TYPE(product)) ||
      !flag_expensive_optimizations || flag_fp_contract_mode != FP_CONTRACT_FAST || assembly::is_translated(multiply))
    return false;
  Fused sums;
  imm_use_iterator uses;
  use_operand_p use;
  FOR_EACH_IMM_USE_FAST(use, uses, product) {
    gimple *user = USE_STMT(use);
    if (is_gimple_debug(user))
      continue;
    tree_code code = is_gimple_assign(user) ? gimple_assign_rhs_code(user) : ERROR_MARK;
    if ((code != PLUS_EXPR && code != MINUS_EXPR) || gimple_bb(user) != gimple_bb(multiply) || fused.count(user) ||
        !sums.emplace(user, multiply).second)
      return false;
  }
  fused.merge(sums);
  return true;
}

void plan_fusing(Plan &plan, function *fn) {
  Fused fused;
  basic_block bb;
  FOR_EACH_BB_FN(bb, fn)
    for (gimple *stmt : statements_of(bb))
      if (gassign *assignment = dyn_cast<gassign *>(stmt); !assignment || stmt_ends_bb_p(stmt))
        continue;
      else if (auto sum = fused.find(stmt); sum != fused.end())
        plan.edits.push_back([stmt, multiply = sum->second](Tracer &tracer) { fuse(tracer, stmt, multiply); });
      else if (is_in_hardware(TREE_TYPE(gimple_get_lhs(stmt))))
        fuses(assignment, fused);
}

} // namespace swrun::meter

// Chooses the chip's instructions for a statement: a RISC with scaled adds,
// no condition codes, and a 16-bit displacement in every load and store.
#include "meter.h"

namespace swrun::meter {
namespace {

using Chain = std::vector<const char *>;

bool is_float(tree value) { return FLOAT_TYPE_P(TREE_TYPE(value)); }

Chain float_instructions(gassign *stmt) {
  switch (gimple_assign_rhs_code(stmt)) {
  case PLUS_EXPR:
  case MINUS_EXPR:
    return {"add"};
  case MULT_EXPR:
    return {"mul"};
  case RDIV_EXPR:
    return {"div"};
  CASE_CONVERT:
  case FLOAT_EXPR:
  case FIX_TRUNC_EXPR:
    return {"convert"};
  default:
    return {"select"};
  }
}

Chain integer_instructions(gassign *stmt) {
  tree by = gimple_assign_rhs2(stmt);
  if (by && TREE_CODE(by) == VECTOR_CST)
    by = uniform_vector_p(by);
  bool constant = by && TREE_CODE(by) == INTEGER_CST, shift = constant && integer_pow2p(by);
  switch (gimple_assign_rhs_code(stmt)) {
  CASE_CONVERT:
    return {};
  case MULT_EXPR:
    if (shift && (tree_log2(by) == 2 || tree_log2(by) == 3))
      return {}; // s4add or s8add
    return {shift || is_induction(stmt) ? "int" : "intmul"};
  case TRUNC_DIV_EXPR:
  case FLOOR_DIV_EXPR:
  case CEIL_DIV_EXPR:
  case EXACT_DIV_EXPR:
    return shift ? Chain{"int"} : constant ? Chain{"intmul", "int"} : Chain{"intdiv"};
  case TRUNC_MOD_EXPR:
  case FLOOR_MOD_EXPR:
    return shift ? Chain{"int"} : constant ? Chain{"intmul", "int", "intmul", "int"} : Chain{"intdiv"};
  default:
    return {"int"};
  }
}

} // namespace

// A later pass of GCC turns a power with a small whole exponent into products. It
// does so for 2 and -1 always, and for others where their rounding may change.
bool expands_power(gcall *call, Chain *chain) {
  const char *math = math_kind(call);
  if (!optimize || !math || strncmp(math, "pow", 3) || gimple_call_num_args(call) != 2)
    return false;
  tree exponent = gimple_call_arg(call, 1);
  HOST_WIDE_INT n;
  bool may_round = flag_unsafe_math_optimizations || TREE_CODE(exponent) == INTEGER_CST;
  if (tree_fits_shwi_p(exponent)) {
    n = tree_to_shwi(exponent);
  } else if (TREE_CODE(exponent) != REAL_CST) {
    return false;
  } else if (may_round && real_equal(TREE_REAL_CST_PTR(exponent), &dconsthalf)) {
    *chain = {"sqrt"};
    return true;
  } else if (!real_isinteger(TREE_REAL_CST_PTR(exponent), &n)) {
    return false;
  }
  if (n == 0 || (!may_round && n != 2 && n != -1))
    return false;
  chain->assign(floor_log2(absu_hwi(n)) + popcount_hwi(absu_hwi(n)) - 1, "mul");
  if (n < 0)
    chain->push_back("div");
  return true;
}

Chain instructions_of(gassign *stmt) {
  tree result = gimple_assign_lhs(stmt), operand = gimple_assign_rhs1(stmt);
  if (has_vector_instructions(stmt))
    return vector_instructions(stmt);
  switch (gimple_assign_rhs_code(stmt)) {
  case CONSTRUCTOR:
  case BIT_FIELD_REF:
  case BIT_INSERT_EXPR:
  case VEC_PERM_EXPR:
    return gimple_vuse(stmt) ? Chain{} : Chain{"shuffle"};
  case PAREN_EXPR:
  case COMPLEX_EXPR:
    return {};
  default:
    if (gimple_assign_single_p(stmt))
      return {};
    return is_float(result) || is_float(operand) ? float_instructions(stmt) : integer_instructions(stmt);
  }
}

} // namespace swrun::meter

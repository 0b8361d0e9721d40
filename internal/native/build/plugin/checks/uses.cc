// Tells the uses of a value from its copies.
#include "checks.h"

namespace swrun::checks {
namespace {

constexpr int deepest_search = 8;

std::vector<gimple *> users_of(tree value) {
  std::vector<gimple *> users;
  imm_use_iterator uses;
  use_operand_p use;
  FOR_EACH_IMM_USE_FAST(use, uses, value)
    if (!is_gimple_debug(USE_STMT(use)) && (users.empty() || users.back() != USE_STMT(use)))
      users.push_back(USE_STMT(use));
  return users;
}

bool works_in_registers(gimple *stmt) { return is_gimple_assign(stmt) && !gimple_vuse(stmt); }

bool is_truth(tree value) {
  gimple *def = TREE_CODE(value) == SSA_NAME ? SSA_NAME_DEF_STMT(value) : nullptr;
  if (def && gimple_assign_cast_p(def))
    value = gimple_assign_rhs1(def);
  return TREE_CODE(TREE_TYPE(value)) == BOOLEAN_TYPE;
}

// Whether the result may well not depend on one operand. Both sides of "k > 1 .and. x > last" are computed.
bool may_ignore_operand(gimple *stmt) {
  switch (gimple_assign_rhs_code(stmt)) {
  case BIT_AND_EXPR:
  case BIT_IOR_EXPR:
  case COND_EXPR:
  case VEC_COND_EXPR:
    return true;
  case MULT_EXPR:
    return is_truth(gimple_assign_rhs1(stmt)) || is_truth(gimple_assign_rhs2(stmt));
  default:
    return false;
  }
}

bool moves_parts(gimple *stmt) {
  tree_code code = gimple_assign_rhs_code(stmt);
  return code == COMPLEX_EXPR || code == REALPART_EXPR || code == IMAGPART_EXPR || code == CONSTRUCTOR ||
         code == BIT_INSERT_EXPR || code == BIT_FIELD_REF || code == VEC_PERM_EXPR;
}

bool passes_value_on(gimple *stmt) {
  tree_code code = gimple_assign_rhs_code(stmt);
  return code == SSA_NAME || code == PAREN_EXPR || code == VIEW_CONVERT_EXPR || CONVERT_EXPR_CODE_P(code);
}

// Whether anything is sure to depend on a statement's result.
bool matters(gimple *stmt, int depth = 0) {
  tree result = gimple_get_lhs(stmt);
  if (!result || TREE_CODE(result) != SSA_NAME || depth == deepest_search)
    return true;
  for (gimple *user : users_of(result))
    if (!works_in_registers(user) || (!may_ignore_operand(user) && matters(user, depth + 1)))
      return true;
  return false;
}

bool is_arithmetic(gcall *call) {
  const char *kind = meter::math_kind(call);
  return (kind && strcmp(kind, "select")) || meter::is_multiply_add(call);
}

bool is_carried(gphi *phi, tree value) {
  class loop *loop = gimple_bb(phi)->loop_father;
  return loop && loop->header == gimple_bb(phi) && flow_bb_inside_loop_p(loop, gimple_bb(SSA_NAME_DEF_STMT(value)));
}

// The optimiser may compute early what cannot trap, in case it is needed. So that is followed to what does need it.
struct Search {
  Code code;
  std::vector<Use> found = {};
  std::set<std::pair<tree, bool>> seen = {};

  void add(gimple *computes, gimple *proves) { found.push_back({computes ? computes : proves, proves}); }

  void follow(tree value, gimple *computes, int depth) {
    if (depth > deepest_search || !seen.insert({value, computes}).second)
      return;
    for (gimple *user : users_of(value))
      if (works_in_registers(user))
        follow_result(user, computes, depth);
      else if (gphi *phi = dyn_cast<gphi *>(user))
        follow_sum(phi, value, computes);
      else if (needs(user, value, computes))
        add(computes, user);
  }

  void follow_result(gimple *stmt, gimple *computes, int depth) {
    if (may_ignore_operand(stmt) || moves_parts(stmt))
      return;
    if (passes_value_on(stmt))
      follow(gimple_assign_lhs(stmt), computes, depth + 1);
    else if (code == Code::optimised && !gimple_could_trap_p(stmt))
      follow(gimple_assign_lhs(stmt), computes ? computes : stmt, depth + 1);
    else if (matters(stmt))
      add(computes, stmt);
  }

  void follow_sum(gphi *phi, tree value, gimple *computes) {
    if (computes && is_carried(phi, value))
      add(computes, SSA_NAME_DEF_STMT(value));
  }

  static bool needs(gimple *stmt, tree value, bool computed) {
    if (gcall *call = dyn_cast<gcall *>(stmt))
      return is_arithmetic(call) ? matters(call) : computed && gimple_vdef(call);
    if (is_gimple_assign(stmt))
      return computed || gimple_assign_rhs1(stmt) != value; // or else it is part of the address
    return is_a<gcond *>(stmt) || is_a<gswitch *>(stmt) || (computed && is_a<greturn *>(stmt));
  }
};

} // namespace

std::vector<Use> uses_of(tree value, Code code) {
  Search search{code};
  search.follow(value, nullptr, 0);
  return search.found;
}

// The user's variable of which this is the value before any assignment, if it is that.
tree unset_variable(tree value) {
  if (TREE_CODE(value) != SSA_NAME || !SSA_NAME_IS_DEFAULT_DEF(value) || virtual_operand_p(value))
    return NULL_TREE;
  tree variable = SSA_NAME_VAR(value);
  if (!variable || !VAR_P(variable) || DECL_HARD_REGISTER(variable))
    return NULL_TREE;
  tree whole = DECL_HAS_DEBUG_EXPR_P(variable) ? get_base_address(DECL_DEBUG_EXPR(variable)) : variable;
  if (!whole || !VAR_P(whole) || !DECL_NAME(whole) || DECL_IN_SYSTEM_HEADER(whole))
    return NULL_TREE;
  // gfortran computes with the unset bounds of an array that is not allocated.
  if (whole != variable && lang_GNU_Fortran() && !FLOAT_TYPE_P(TREE_TYPE(value)) &&
      int_size_in_bytes(TREE_TYPE(value)) != 4)
    return NULL_TREE;
  return !DECL_ARTIFICIAL(whole) || is_private_copy(whole) ? variable : NULL_TREE;
}

} // namespace swrun::checks

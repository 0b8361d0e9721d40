// Marks the statements that are sure to use an unset scalar the first time that
// they run. This comes before the optimiser, which may drop such a use.
#include "checks.h"

namespace swrun::checks {
namespace {

const char *const reported_attribute = "swrun unset";

// Whether, until that block has run, a value can only be that of an unset variable.
bool is_unset_before(tree value, basic_block bb, std::set<tree> &seen) {
  if (TREE_CODE(value) != SSA_NAME || SSA_NAME_IS_DEFAULT_DEF(value))
    return unset_variable(value);
  gphi *phi = dyn_cast<gphi *>(SSA_NAME_DEF_STMT(value));
  if (!phi || !seen.insert(value).second)
    return phi;
  for (unsigned i = 0; i < gimple_phi_num_args(phi); i++)
    if (!dominated_by_p(CDI_DOMINATORS, gimple_phi_arg_edge(phi, i)->src, bb) &&
        !is_unset_before(gimple_phi_arg_def(phi, i), bb, seen))
      return false;
  return true;
}

// The value, and all that it is merged into.
std::vector<tree> merges_of(tree value) {
  std::vector<tree> merges = {value};
  std::set<tree> seen;
  for (size_t i = 0; i < merges.size(); i++) {
    imm_use_iterator uses;
    use_operand_p use;
    FOR_EACH_IMM_USE_FAST(use, uses, merges[i])
      if (gphi *phi = dyn_cast<gphi *>(USE_STMT(use)); phi && seen.insert(gimple_phi_result(phi)).second)
        merges.push_back(gimple_phi_result(phi));
  }
  return merges;
}

// A private variable that nothing sets is a mistake even on one side of an "and".
std::vector<gimple *> first_uses(tree unset, const std::string &name) {
  std::vector<gimple *> first;
  for (tree value : merges_of(unset))
    for (Use use : uses_of(value, Code::as_written))
      if (std::set<tree> seen; is_unset_before(value, gimple_bb(use.proves), seen))
        first.push_back(use.proves);
  imm_use_iterator uses;
  use_operand_p use;
  FOR_EACH_IMM_USE_FAST(use, uses, unset)
    if (gassign *test = dyn_cast<gassign *>(USE_STMT(use));
        test && first.empty() && TREE_CODE_CLASS(gimple_assign_rhs_code(test)) == tcc_comparison &&
        is_private_at(name, gimple_location(test)))
      first.push_back(test);
  return first;
}

void mark_uses(tree unset, tree variable) {
  std::string name = plain_name(DECL_NAME(variable));
  std::vector<gimple *> first = first_uses(unset, name);
  for (gimple *stmt : first) {
    location_t where = meter::location_of(stmt);
    Json description = describe("unset-read", where, name)
                           .list("origin", {describe_origin(name, DECL_SOURCE_LOCATION(variable), where)});
    gimple_stmt_iterator at = gsi_for_stmt(stmt);
    gsi_insert_before(&at, build_marker(description, where), GSI_SAME_STMT);
  }
  if (!first.empty())
    add_attribute(variable, reported_attribute, "");
}

// The optimiser will take an array's descriptor apart, so the pointer to its memory is named after it now.
void name_block(gimple *stmt) {
  tree pointer = gimple_call_builtin_p(stmt, BUILT_IN_MALLOC) ? gimple_call_lhs(stmt) : NULL_TREE;
  if (!pointer || TREE_CODE(pointer) != SSA_NAME || SSA_NAME_VAR(pointer))
    return;
  imm_use_iterator uses;
  use_operand_p use;
  std::string name;
  for (tree copy = pointer; copy && name.empty();) {
    tree value = std::exchange(copy, NULL_TREE);
    FOR_EACH_IMM_USE_FAST(use, uses, value)
      if (gimple *user = USE_STMT(use); gimple_assign_ssa_name_copy_p(user))
        copy = gimple_assign_lhs(user);
      else if (gimple_assign_single_p(user) && gimple_assign_rhs1(user) == value)
        name = meter::variable_name(gimple_assign_lhs(user));
  }
  if (!name.empty())
    SET_SSA_NAME_VAR_OR_IDENTIFIER(pointer, get_identifier(name.c_str()));
}

const pass_data never_set_data = {
    GIMPLE_PASS, "swrun_never_set", OPTGROUP_NONE, TV_PLUGIN_RUN, PROP_cfg | PROP_ssa, 0, 0, 0, 0};

struct NeverSet : gimple_opt_pass {
  NeverSet() : gimple_opt_pass(never_set_data, g) {}

  bool gate(function *fn) override { return runs_on_cpes(fn->decl) && !fn->calls_setjmp; }

  unsigned execute(function *fn) override {
    calculate_dominance_info(CDI_DOMINATORS);
    size_t i;
    tree value;
    FOR_EACH_SSA_NAME(i, value, fn)
      if (tree variable = unset_variable(value); variable && !is_reported_early(variable))
        mark_uses(value, variable);
    for_each_statement(name_block);
    return 0;
  }
};

} // namespace

bool is_reported_early(tree variable) { return lookup_attribute(reported_attribute, DECL_ATTRIBUTES(variable)); }

// The second time is for variables whose addresses were taken, as those of Fortran's arguments are.
void register_never_set(const char *plugin_name) {
  for (const char *pass : {"ssa", "ccp"}) {
    register_pass_info where = {new NeverSet, pass, 1, PASS_POS_INSERT_AFTER};
    register_callback(plugin_name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &where);
  }
}

} // namespace swrun::checks

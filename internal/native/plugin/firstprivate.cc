// gfortran 12 gives a target region its own descriptor of a firstprivate
// allocatable, but the original data. This pass lends the region a copy.
#include "plugin.h"

namespace swrun {

static void lend_copy(tree clause, gimple_seq *before, gimple_seq *after) {
  auto &hooks = lang_hooks.decls;
  tree decl = OMP_CLAUSE_DECL(clause);
  auto variable = [&] { return hooks.omp_privatize_by_reference(decl) ? build_simple_mem_ref(decl) : decl; };
  tree release = hooks.omp_clause_dtor(clause, variable());
  if (!release)
    return;

  tree type = TREE_TYPE(variable()), original = create_tmp_var(type);
  auto add = [&](tree statement, gimple_seq *sequence) {
    if (tree present = hooks.omp_check_optional_argument(decl, true))
      statement = build3(COND_EXPR, void_type_node, present, statement, NULL_TREE);
    gimplify_and_add(statement, sequence);
  };
  add(build2(MODIFY_EXPR, type, original, variable()), before);
  add(hooks.omp_clause_copy_ctor(clause, variable(), original), before);
  add(release, after);
  add(build2(MODIFY_EXPR, type, variable(), original), after);
}

static tree lend_copies(gimple_stmt_iterator *at, bool *handled, walk_stmt_info *) {
  gimple *target = gsi_stmt(*at);
  if (gimple_code(target) != GIMPLE_OMP_TARGET || gimple_omp_target_kind(target) != GF_OMP_TARGET_KIND_REGION)
    return NULL_TREE;
  *handled = true;

  gimple_seq before = nullptr, after = nullptr;
  input_location = gimple_location(target);
  push_gimplify_context();
  for (tree clause = gimple_omp_target_clauses(target); clause; clause = OMP_CLAUSE_CHAIN(clause))
    if (OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_FIRSTPRIVATE)
      lend_copy(clause, &before, &after);
  gbind *scope = gimple_build_bind(NULL_TREE, nullptr, NULL_TREE);
  pop_gimplify_context(scope);
  if (before) {
    gsi_replace(at, scope, false);
    gimple_bind_add_seq(scope, before);
    gimple_bind_add_stmt(scope, target);
    gimple_bind_add_seq(scope, after);
  }
  return NULL_TREE;
}

static const pass_data firstprivate_data = {GIMPLE_PASS, "swrun-firstprivate", OPTGROUP_NONE, TV_NONE, PROP_gimple_any, 0, 0, 0, 0};

struct Firstprivate : gimple_opt_pass {
  Firstprivate() : gimple_opt_pass(firstprivate_data, g) {}

  bool gate(function *) override { return BUILDING_GCC_MAJOR == 12 && flag_openmp && lang_GNU_Fortran(); }

  unsigned execute(function *function) override {
    location_t location = input_location;
    gimple_seq body = gimple_body(function->decl);
    walk_stmt_info walk = {};
    walk_gimple_seq_mod(&body, lend_copies, nullptr, &walk);
    gimple_set_body(function->decl, body);
    input_location = location;
    return 0;
  }
};

void register_firstprivate(const char *plugin_name) {
  register_pass_info where = {new Firstprivate, "omplower", 1, PASS_POS_INSERT_BEFORE};
  register_callback(plugin_name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &where);
}

} // namespace swrun

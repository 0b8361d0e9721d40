// Mends the two cases in which GCC gives a target region the wrong copy of a
// firstprivate variable. The region borrows the variable, which is put back after.
#include "plugin.h"

#include "gomp-constants.h"

namespace swrun {

// gfortran gives a region its own descriptor of an allocatable, but the original data.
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

static tree find_teams(gimple_stmt_iterator *at, bool *handled, walk_stmt_info *) {
  gomp_teams *teams = dyn_cast<gomp_teams *>(gsi_stmt(*at));
  *handled = teams;
  return teams ? gimple_omp_teams_clauses(teams) : NULL_TREE;
}

static bool teams_share(gimple *target, tree decl) {
  walk_stmt_info walk = {};
  walk_gimple_seq(gimple_omp_body(target), find_teams, nullptr, &walk);
  for (tree clause = walk.callback_result; clause; clause = OMP_CLAUSE_CHAIN(clause))
    if (OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_SHARED && OMP_CLAUSE_DECL(clause) == decl)
      return true;
  return false;
}

// Every team runs the region's function, which copies a scalar to its own stack.
// One that they share and whose address is taken, as an atomic's is, must stay one.
static void lend_to_teams(gimple *target, tree *clause, gimple_seq *before, gimple_seq *after) {
  tree decl = OMP_CLAUSE_DECL(*clause), type = TREE_TYPE(decl);
  if (!TREE_ADDRESSABLE(decl) || TREE_READONLY(decl) || !is_gimple_reg_type(type) || DECL_HAS_VALUE_EXPR_P(decl) ||
      lang_hooks.decls.omp_privatize_by_reference(decl) || !teams_share(target, decl))
    return;
  tree original = create_tmp_var(type), map = build_omp_clause(OMP_CLAUSE_LOCATION(*clause), OMP_CLAUSE_MAP);
  gimple_seq_add_stmt(before, gimple_build_assign(original, decl));
  gimple_seq_add_stmt(after, gimple_build_assign(decl, original));
  OMP_CLAUSE_SET_MAP_KIND(map, GOMP_MAP_TOFROM);
  OMP_CLAUSE_DECL(map) = decl;
  OMP_CLAUSE_SIZE(map) = DECL_SIZE_UNIT(decl);
  OMP_CLAUSE_CHAIN(map) = OMP_CLAUSE_CHAIN(*clause);
  *clause = map;
}

// The MPE must wait for the region before it takes a variable back.
static void drop_nowait(gimple *target) {
  for (tree *clause = gimple_omp_target_clauses_ptr(target); *clause; clause = &OMP_CLAUSE_CHAIN(*clause))
    if (OMP_CLAUSE_CODE(*clause) == OMP_CLAUSE_NOWAIT) {
      *clause = OMP_CLAUSE_CHAIN(*clause);
      return;
    }
}

static tree lend_copies(gimple_stmt_iterator *at, bool *handled, walk_stmt_info *) {
  gimple *target = gsi_stmt(*at);
  if (gimple_code(target) != GIMPLE_OMP_TARGET || gimple_omp_target_kind(target) != GF_OMP_TARGET_KIND_REGION)
    return NULL_TREE;
  *handled = true;

  gimple_seq before = nullptr, after = nullptr;
  input_location = gimple_location(target);
  push_gimplify_context();
  for (tree *clause = gimple_omp_target_clauses_ptr(target); *clause; clause = &OMP_CLAUSE_CHAIN(*clause)) {
    if (OMP_CLAUSE_CODE(*clause) != OMP_CLAUSE_FIRSTPRIVATE)
      continue;
    if (lang_GNU_Fortran())
      lend_copy(*clause, &before, &after);
    lend_to_teams(target, clause, &before, &after);
  }
  gbind *scope = gimple_build_bind(NULL_TREE, nullptr, NULL_TREE);
  pop_gimplify_context(scope);
  if (before) {
    drop_nowait(target);
    gsi_replace(at, scope, false);
    gimple_bind_add_seq(scope, before);
    gimple_bind_add_stmt(scope, target);
    gimple_bind_add_seq(scope, after);
  }
  return NULL_TREE;
}

static const pass_data firstprivate_data = {
    GIMPLE_PASS, "swrun-firstprivate", OPTGROUP_NONE, TV_NONE, PROP_gimple_any, 0, 0, 0, 0};

struct Firstprivate : gimple_opt_pass {
  Firstprivate() : gimple_opt_pass(firstprivate_data, g) {}

  bool gate(function *) override { return flag_openmp; }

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

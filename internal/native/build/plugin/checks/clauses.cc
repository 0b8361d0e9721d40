// Reads the data clauses while the directives still stand. It keeps the private
// ones for findings to name, and marks the regions that throw a result away.
#include "checks.h"

#include "gomp-constants.h"

namespace swrun::checks {
namespace {

struct PrivateClause {
  expanded_location directive;
  int last_line;
  std::string operation; // with which the construct sums into the variable, if it does

  bool covers(expanded_location at) const {
    return directive.file && !strcmp(directive.file, at.file) && directive.line <= at.line && at.line <= last_line;
  }
};
std::multimap<std::string, PrivateClause> private_clauses; // by variable, the outer ones first

tree clauses_of(gimple *stmt) {
  switch (gimple_code(stmt)) {
  case GIMPLE_OMP_TARGET:
    return gimple_omp_target_kind(stmt) == GF_OMP_TARGET_KIND_REGION ? gimple_omp_target_clauses(stmt) : NULL_TREE;
  case GIMPLE_OMP_TEAMS:
    return gimple_omp_teams_clauses(stmt);
  case GIMPLE_OMP_PARALLEL:
  case GIMPLE_OMP_TASK:
    return gimple_omp_taskreg_clauses(stmt);
  case GIMPLE_OMP_FOR:
    return gimple_omp_for_clauses(stmt);
  case GIMPLE_OMP_SECTIONS:
    return gimple_omp_sections_clauses(stmt);
  case GIMPLE_OMP_SINGLE:
    return gimple_omp_single_clauses(stmt);
  default:
    return NULL_TREE;
  }
}

tree find_clause(gimple *stmt, omp_clause_code code, tree variable) {
  for (tree clause = clauses_of(stmt); clause; clause = OMP_CLAUSE_CHAIN(clause))
    if (OMP_CLAUSE_CODE(clause) == code && OMP_CLAUSE_DECL(clause) == variable)
      return clause;
  return NULL_TREE;
}

// A function's statements in the order of its source. Those that a statement encloses come next, up to its end.
struct Statement {
  gimple *stmt;
  size_t end;
  std::vector<tree> operands; // the variables and temporaries that it names, but for one that it assigns
  tree assigned;
};
using Statements = std::vector<Statement>;

tree collect_operand(tree *operand, int *, void *data) {
  if (DECL_P(*operand) || TREE_CODE(*operand) == SSA_NAME)
    static_cast<std::vector<tree> *>(static_cast<walk_stmt_info *>(data)->info)->push_back(*operand);
  return NULL_TREE;
}

// A Fortran argument is reached through its address.
tree variable_in(tree ref) {
  return ref && lang_GNU_Fortran() && TREE_CODE(ref) == MEM_REF ? TREE_OPERAND(ref, 0) : ref;
}

tree flatten(gimple_stmt_iterator *at, bool *handled, walk_stmt_info *walk) {
  Statements &all = *static_cast<Statements *>(walk->info);
  gimple *stmt = gsi_stmt(*at);
  *handled = gimple_clobber_p(stmt) || is_gimple_debug(stmt);
  if (*handled)
    return NULL_TREE;
  size_t index = all.size();
  Statement &added = all.emplace_back(Statement{stmt, index + 1, {}, variable_in(gimple_get_lhs(stmt))});
  walk_stmt_info operands = {};
  operands.info = &added.operands;
  if (gimple_code(stmt) != GIMPLE_BIND)
    walk_gimple_op(stmt, collect_operand, &operands);
  if (auto own = std::find(added.operands.begin(), added.operands.end(), added.assigned); own != added.operands.end())
    added.operands.erase(own);
  if (clauses_of(stmt)) {
    *handled = true;
    if (gimple_code(stmt) == GIMPLE_OMP_FOR)
      walk_gimple_seq(gimple_omp_for_pre_body(stmt), flatten, nullptr, walk);
    walk_gimple_seq(gimple_omp_body(stmt), flatten, nullptr, walk);
    all[index].end = all.size();
  }
  return NULL_TREE;
}

std::string operation_of(tree_code code) {
  switch (code) {
  case PLUS_EXPR:
  case MINUS_EXPR:
    return "+";
  case MULT_EXPR:
    return "*";
  case MAX_EXPR:
    return "max";
  case MIN_EXPR:
    return "min";
  default:
    return "";
  }
}

bool is_temporary(tree value) {
  return value && (TREE_CODE(value) == SSA_NAME || (VAR_P(value) && DECL_ARTIFICIAL(value)));
}

// Whether the directive only says how its threads share a variable.
bool only_shares(gimple *stmt, tree variable) {
  return find_clause(stmt, OMP_CLAUSE_SHARED, variable) || find_clause(stmt, OMP_CLAUSE_FIRSTPRIVATE, variable);
}

bool takes_result(gimple *stmt, tree variable) {
  return find_clause(stmt, OMP_CLAUSE_REDUCTION, variable) || find_clause(stmt, OMP_CLAUSE_LASTPRIVATE, variable);
}

// What a construct does with a scalar.
struct Usage {
  gimple *result = nullptr; // the last statement that gives it a value
  bool reduced = false;     // by a clause
  bool assigned = false;    // with no regard to its old value
  bool read = false;        // for more than its own new value
  std::string operation;

  Usage(const Statements &all, size_t construct, tree variable) {
    std::set<tree> carriers = {variable};
    std::string latest;
    tree fetched = NULL_TREE; // by an atomic construct
    for (size_t i = construct + 1; i < all[construct].end; i++) {
      auto [stmt, end, operands, target] = all[i];
      bool depends = std::any_of(operands.begin(), operands.end(), [&](tree used) { return carriers.count(used); });
      if (depends && is_gimple_assign(stmt) && !operation_of(gimple_assign_rhs_code(stmt)).empty())
        latest = operation_of(gimple_assign_rhs_code(stmt));
      if (takes_result(stmt, variable)) {
        result = stmt, reduced = true, i = end - 1;
      } else if (find_clause(stmt, OMP_CLAUSE_PRIVATE, variable)) {
        i = end - 1;
      } else if (auto *load = dyn_cast<gomp_atomic_load *>(stmt); load && depends) {
        fetched = gimple_omp_atomic_load_lhs(load);
        carriers.insert(fetched);
      } else if (auto *store = dyn_cast<gomp_atomic_store *>(stmt); store && fetched) {
        if (gimple_omp_atomic_store_val(store) != std::exchange(fetched, NULL_TREE))
          result = stmt, operation = latest;
      } else if (target == variable) {
        result = stmt, assigned |= !depends, operation = depends ? latest : operation;
      } else if (depends && is_gimple_assign(stmt) && is_temporary(gimple_assign_lhs(stmt))) {
        carriers.insert(target);
      } else if (depends && !only_shares(stmt, variable)) {
        read = true;
      }
    }
  }
};

// Whether the next thing after a construct reads the variable. A call that is given its address may only set it.
bool is_read_after(const Statements &all, size_t construct, tree variable) {
  for (size_t i = all[construct].end; i < all.size(); i++) {
    auto [stmt, end, operands, target] = all[i];
    if (find_clause(stmt, OMP_CLAUSE_PRIVATE, variable))
      i = end - 1;
    else if (std::count(operands.begin(), operands.end(), variable) && !clauses_of(stmt))
      return !is_gimple_call(stmt) || !lang_GNU_Fortran() ||
             meter::callee_of(as_a<gcall *>(stmt)).find("_write") != std::string::npos;
    else if (target == variable)
      return false;
  }
  return false;
}

bool is_scalar(tree variable) {
  tree type = TREE_TYPE(variable);
  if (lang_GNU_Fortran() && TREE_CODE(variable) == PARM_DECL && POINTER_TYPE_P(type))
    type = TREE_TYPE(type);
  return INTEGRAL_TYPE_P(type) || FLOAT_TYPE_P(type);
}

int last_line_of(const Statements &all, size_t construct) {
  expanded_location directive = expand_location(gimple_location(all[construct].stmt));
  int last = directive.line;
  for (size_t i = construct; i < all[construct].end; i++)
    if (expanded_location at = expand_location(gimple_location(all[i].stmt)); at.file == directive.file)
      last = std::max(last, at.line);
  return last;
}

// A private sum that nothing starts is an unset value. A plain store under a clause that the user wrote is meant.
bool loses_result(const Statements &all, size_t construct, tree clause, const Usage &usage) {
  tree variable = OMP_CLAUSE_DECL(clause);
  gimple *stmt = all[construct].stmt;
  if (!usage.result || usage.read || takes_result(stmt, variable))
    return false;
  bool first = OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_FIRSTPRIVATE, sums = !usage.operation.empty();
  bool by_default = first && OMP_CLAUSE_FIRSTPRIVATE_IMPLICIT(clause) && gimple_code(stmt) == GIMPLE_OMP_TARGET;
  bool for_caller = is_global_var(variable) || POINTER_TYPE_P(TREE_TYPE(variable));
  if (by_default && usage.reduced && for_caller)
    return true;
  return (by_default || (sums && (first || usage.assigned))) && is_read_after(all, construct, variable);
}

Json describe_loss(gimple *construct, tree clause, const Usage &usage) {
  std::string name = plain_name(DECL_NAME(OMP_CLAUSE_DECL(clause)));
  bool first = OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_FIRSTPRIVATE;
  location_t where = gimple_has_location(usage.result) ? gimple_location(usage.result) : gimple_location(construct);
  const char *kind = !first ? "private" : OMP_CLAUSE_FIRSTPRIVATE_IMPLICIT(clause) ? "default" : "firstprivate";
  return describe("lost-result", where, name)
      .list("origin", {describe("", gimple_location(construct), name).text("clause", kind)
                           .text("operation", usage.operation)});
}

using Losses = std::map<gimple *, std::vector<Json>>; // by the outermost construct

Losses read_clauses(const Statements &all) {
  Losses losses;
  std::map<gimple *, std::map<unsigned, Json>> lost; // by the result and its variable; the innermost clause wins
  std::vector<std::pair<gimple *, gimple *>> order;  // the outermost construct, and the result
  size_t outermost = all.size();
  for (size_t i = 0; i < all.size(); i++) {
    gimple *stmt = all[i].stmt;
    bool offloads = gimple_code(stmt) == GIMPLE_OMP_TARGET || options.offloading;
    if (clauses_of(stmt) && offloads && (outermost == all.size() || i >= all[outermost].end))
      outermost = i;
    bool on_cpes = outermost < all.size() && i < all[outermost].end;
    for (tree clause = clauses_of(stmt); clause; clause = OMP_CLAUSE_CHAIN(clause)) {
      if (OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_MAP || OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_SHARED)
        note_clause_variable(OMP_CLAUSE_DECL(clause));
      bool is_private = OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_PRIVATE;
      if (!is_private && OMP_CLAUSE_CODE(clause) != OMP_CLAUSE_FIRSTPRIVATE)
        continue;
      tree variable = OMP_CLAUSE_DECL(clause);
      if (!DECL_P(variable) || !DECL_NAME(variable))
        continue;
      Usage usage(all, i, is_scalar(variable) ? variable : error_mark_node);
      if (is_private)
        private_clauses.insert({plain_name(DECL_NAME(variable)),
                                {expand_location(gimple_location(stmt)), last_line_of(all, i),
                                 usage.read ? "" : usage.operation}});
      if (!on_cpes || DECL_ARTIFICIAL(variable) || !loses_result(all, i, clause, usage))
        continue;
      if (!lost.count(usage.result))
        order.push_back({all[outermost].stmt, usage.result});
      lost[usage.result][DECL_UID(variable)] = describe_loss(stmt, clause, usage);
    }
  }
  for (auto [construct, result] : order)
    for (const auto &[uid, description] : lost[result])
      losses[construct].push_back(description);
  return losses;
}

tree mark_losses(gimple_stmt_iterator *at, bool *, walk_stmt_info *walk) {
  for (const Json &description : (*static_cast<Losses *>(walk->info))[gsi_stmt(*at)])
    gsi_insert_before_without_update(at, build_marker(description, gimple_location(gsi_stmt(*at))), GSI_SAME_STMT);
  return NULL_TREE;
}

const pass_data clauses_data = {
    GIMPLE_PASS, "swrun_clauses", OPTGROUP_NONE, TV_PLUGIN_RUN, PROP_gimple_any, 0, 0, 0, 0};

struct Clauses : gimple_opt_pass {
  Clauses() : gimple_opt_pass(clauses_data, g) {}

  bool gate(function *) override { return flag_openmp; }

  unsigned execute(function *fn) override {
    shorten_paths();
    gimple_seq body = gimple_body(fn->decl);
    Statements all;
    walk_stmt_info walk = {};
    walk.info = &all;
    walk_gimple_seq(body, flatten, nullptr, &walk);
    Losses losses = read_clauses(all);
    walk.info = &losses;
    if (!losses.empty())
      walk_gimple_seq_mod(&body, mark_losses, nullptr, &walk);
    gimple_set_body(fn->decl, body);
    return 0;
  }
};

// The innermost that covers a line, or a call from which that line was inlined.
const PrivateClause *clause_at(const std::string &variable, location_t where) {
  auto [from, to] = private_clauses.equal_range(variable);
  for (tree block = LOCATION_BLOCK(where); from != to; block = BLOCK_SUPERCONTEXT(block)) {
    expanded_location at = expand_location(where);
    for (auto each = std::make_reverse_iterator(to); at.file && each.base() != from; ++each)
      if (each->second.covers(at))
        return &each->second;
    if (!block || TREE_CODE(block) != BLOCK)
      break;
    if (inlined_function_outer_scope_p(block))
      where = BLOCK_SOURCE_LOCATION(block);
  }
  return nullptr;
}

} // namespace

// The private copy of a Fortran argument is a temporary, named after it.
bool is_private_copy(tree variable) { return private_clauses.count(plain_name(DECL_NAME(variable))); }

bool is_private_at(const std::string &variable, location_t where) { return clause_at(variable, where); }

// Where a variable comes from: its private clause if it has one, and otherwise its declaration, if that is known.
Json describe_origin(const std::string &variable, location_t declared, location_t used) {
  const PrivateClause *clause = clause_at(variable, used);
  if (!clause)
    return LOCATION_LOCUS(declared) > BUILTINS_LOCATION ? describe("", declared, variable)
                                                        : Json().text("variable", variable);
  return Json().text("file", clause->directive.file).number("line", clause->directive.line)
      .text("variable", variable).text("clause", "private").text("operation", clause->operation);
}

void register_clauses(const char *plugin_name) {
  register_pass_info where = {new Clauses, "omplower", 1, PASS_POS_INSERT_BEFORE};
  register_callback(plugin_name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &where);
}

} // namespace swrun::checks

// Follows each worksharing and simd loop from its directive to the optimised code.
// A call in its body says which it is until GCC has made it a loop. From there
// on the loop's simdlen does, which survives inlining and which only the vectoriser reads.
#include "hazards.h"

namespace swrun::meter {
namespace {

constexpr int loop_tag = 1 << 24, shared_role = 1, simd_role = 2, roles = 4;

std::vector<LoopDirective> loop_directives;
bool routine_asks_for_thread; // outside any parallel construct, so that any loop may call it
bool file_asks_for_thread;

struct Enclosing {
  LoopDirective combined; // what the outer parts of a combined construct have said
  bool in_construct = false, personal = false;
};

tree find_asking(gimple_stmt_iterator *at, bool *handled, walk_stmt_info *) {
  gimple *stmt = gsi_stmt(*at);
  *handled = is_gimple_call(stmt) && asks_for_thread(gimple_call_fndecl(stmt));
  return *handled ? integer_one_node : NULL_TREE;
}

tree find_ordering(gimple_stmt_iterator *at, bool *handled, walk_stmt_info *) {
  enum gimple_code code = gimple_code(gsi_stmt(*at));
  *handled = code == GIMPLE_OMP_ORDERED || code == GIMPLE_OMP_SCAN;
  return *handled ? integer_one_node : NULL_TREE;
}

bool body_has(gimple *construct, walk_stmt_fn find) {
  walk_stmt_info walk{};
  walk_gimple_seq(gimple_omp_body(construct), find, nullptr, &walk);
  return walk.callback_result;
}

void read_clause(LoopDirective &directive, tree clause) {
  switch (OMP_CLAUSE_CODE(clause)) {
  case OMP_CLAUSE_SCHEDULE: {
    int kind = OMP_CLAUSE_SCHEDULE_KIND(clause) & OMP_CLAUSE_SCHEDULE_MASK;
    directive.chunked = OMP_CLAUSE_SCHEDULE_CHUNK_EXPR(clause) || kind == OMP_CLAUSE_SCHEDULE_DYNAMIC;
    directive.in_blocks &= !directive.chunked && kind == OMP_CLAUSE_SCHEDULE_STATIC;
    break;
  }
  case OMP_CLAUSE_DIST_SCHEDULE:
    directive.chunked = OMP_CLAUSE_DIST_SCHEDULE_CHUNK_EXPR(clause);
    directive.in_blocks &= !directive.chunked;
    break;
  case OMP_CLAUSE_SAFELEN:
    if (tree_fits_shwi_p(OMP_CLAUSE_SAFELEN_EXPR(clause)))
      directive.safelen = tree_to_shwi(OMP_CLAUSE_SAFELEN_EXPR(clause));
    break;
  case OMP_CLAUSE_IF:
    directive.safelen = directive.simd ? 1 : 0;
    break;
  case OMP_CLAUSE_PRIVATE:
  case OMP_CLAUSE_LASTPRIVATE:
  case OMP_CLAUSE_REDUCTION:
    directive.privates.insert(variable_name(OMP_CLAUSE_DECL(clause)));
    break;
  default:
    break;
  }
}

void read_loop(gomp_for *loop, Enclosing &enclosing) {
  LoopDirective directive = gimple_omp_for_combined_into_p(loop) ? enclosing.combined : LoopDirective();
  int kind = gimple_omp_for_kind(loop);
  if (kind == GF_OMP_FOR_KIND_FOR)
    directive.among_threads = true, directive.chunked = false;
  directive.among_teams |= kind == GF_OMP_FOR_KIND_DISTRIBUTE;
  directive.simd = kind == GF_OMP_FOR_KIND_SIMD;
  directive.personal = enclosing.personal;
  directive.orphaned = !enclosing.in_construct;
  for (tree clause = gimple_omp_for_clauses(loop); clause; clause = OMP_CLAUSE_CHAIN(clause))
    read_clause(directive, clause);
  enclosing.combined = directive;
  if (gimple_omp_for_combined_p(loop) || body_has(loop, find_ordering))
    return;
  gimple_seq body = nullptr;
  tree tag = build_int_cst(integer_type_node, loop_tag + roles * loop_directives.size());
  gimple_seq_add_stmt(&body, gimple_build_call_internal(IFN_NOP, 1, tag));
  gimple_seq_add_seq(&body, gimple_omp_body(loop));
  gimple_omp_set_body(loop, body);
  loop_directives.push_back(directive);
}

void read_sequence(gimple_seq body, Enclosing enclosing);

tree read_statement(gimple_stmt_iterator *at, bool *handled, walk_stmt_info *walk) {
  gimple *stmt = gsi_stmt(*at);
  Enclosing enclosing = *static_cast<Enclosing *>(walk->info);
  if (find_asking(at, handled, walk)) {
    file_asks_for_thread = true;
    routine_asks_for_thread |= !enclosing.in_construct;
  }
  if (gomp_for *loop = dyn_cast<gomp_for *>(stmt)) {
    read_loop(loop, enclosing);
  } else if (gimple_code(stmt) == GIMPLE_OMP_PARALLEL || gimple_code(stmt) == GIMPLE_OMP_TEAMS) {
    find_clauses(stmt);
    enclosing.in_construct = true;
    enclosing.personal |= body_has(stmt, find_asking);
  } else {
    return NULL_TREE;
  }
  *handled = true;
  read_sequence(gimple_omp_body(stmt), enclosing);
  return NULL_TREE;
}

void read_sequence(gimple_seq body, Enclosing enclosing) {
  walk_stmt_info walk{};
  walk.info = &enclosing;
  walk_gimple_seq(body, read_statement, nullptr, &walk);
}

void give_role(class loop *loop, int tag, int role) {
  if (loop && loop_outer(loop))
    loop->simdlen = (loop->simdlen >= loop_tag ? loop->simdlen : tag) | role;
}

LoopDirective *directive_in_role(class loop *loop, int role) {
  bool tagged = loop->simdlen >= loop_tag && (loop->simdlen & role);
  return tagged ? &loop_directives[(loop->simdlen - loop_tag) / roles] : nullptr;
}

} // namespace

bool asks_for_thread(tree callee) {
  if (!callee || !DECL_NAME(callee))
    return false;
  const char *asking = "omp_get_thread_num omp_get_ancestor_thread_num omp_get_team_num get_coreid";
  return is_among(asking, IDENTIFIER_POINTER(DECL_NAME(callee)));
}

void read_directives(gimple_seq body) { read_sequence(body, Enclosing()); }

void tag_loops(function *fn) {
  basic_block bb;
  FOR_EACH_BB_FN(bb, fn)
    for (gimple *stmt : statements_of(bb)) {
      if (!gimple_call_internal_p(stmt, IFN_NOP) || gimple_call_num_args(stmt) != 1 ||
          TREE_CODE(gimple_call_arg(stmt, 0)) != INTEGER_CST || int_cst_value(gimple_call_arg(stmt, 0)) < loop_tag)
        continue;
      if (loops_state_satisfies_p(LOOPS_NEED_FIXUP))
        fix_loop_structure(nullptr);
      int tag = int_cst_value(gimple_call_arg(stmt, 0));
      const LoopDirective &directive = loop_directives[(tag - loop_tag) / roles];
      if (directive.simd)
        give_role(bb->loop_father, tag, simd_role);
      if (directive.among_threads || directive.among_teams) // around the loop over a chunk lies that over chunks
        give_role(directive.chunked ? loop_outer(bb->loop_father) : bb->loop_father, tag, shared_role);
      gimple_stmt_iterator at = gsi_for_stmt(stmt);
      gsi_remove(&at, true);
    }
}

LoopDirective *shared_directive(class loop *loop) {
  LoopDirective *directive = directive_in_role(loop, shared_role);
  if (directive)
    directive->personal |= directive->orphaned ? file_asks_for_thread : routine_asks_for_thread;
  return directive;
}

LoopDirective *simd_directive(class loop *loop) { return directive_in_role(loop, simd_role); }

} // namespace swrun::meter

// Marks are records of one word that only the race checks read: where a shared
// loop and each of its trips begin, and what a critical section is for. The
// simulator takes them out before it meters, and each moves the trace's limit
// on by its own length, so they change no simulated time.
#include "hazards.h"

namespace swrun::meter {
namespace {

std::string mark_site(const char *action) { return Json().text("kind", "mark").text("action", action).str(); }

// A loop's own code, which says where its rows go, must follow the marks on its entry.
void mark_edge(Plan &plan, edge way, const char *action, bool first = false) {
  if (way->flags & EDGE_COMPLEX)
    return;
  plan.edits.insert(first ? plan.edits.begin() : plan.edits.end(), [=](Tracer &tracer) {
    tracer.mark(mark_site(action));
    tracer.place_on(way, UNKNOWN_LOCATION);
  });
}

void mark_call(Plan &plan, gimple *call, const char *action) {
  plan.edits.push_back([=](Tracer &tracer) {
    tracer.mark(mark_site(action));
    tracer.place_before(call);
  });
}

// A loop that GCC has turned, so that it is entered in the middle of a trip, no longer ends at its own test.
bool ends_at_its_test(class loop *loop) {
  for (edge exit : get_loop_exit_edges(loop))
    if (dominated_by_p(CDI_DOMINATORS, loop->latch, exit->src) && EDGE_COUNT(exit->dest->succs) > 0) {
      bool stores_after = false;
      for (basic_block bb : blocks_of(loop))
        for (gimple *stmt : statements_of(bb))
          stores_after |= bb != exit->src && dominated_by_p(CDI_DOMINATORS, bb, exit->src) && gimple_store_p(stmt);
      if (!stores_after || exit->src == loop->header)
        return true;
    }
  return false;
}

void mark_loop(Plan &plan, class loop *loop, const LoopDirective &directive) {
  edge entry = loop_preheader_edge(loop), back = loop_latch_edge(loop);
  bool folded = plan.streamed.count(loop->header) && !plan.whole.count(loop);
  if (folded || directive.personal || (back->flags & EDGE_COMPLEX) || !ends_at_its_test(loop))
    return;
  if (directive.among_threads && directive.among_teams && directive.in_blocks)
    mark_edge(plan, entry, "share", true);
  mark_edge(plan, entry, directive.among_threads ? "threads" : "teams", true);
  // The record of a loop that holds all its accesses has them trip by trip.
  std::vector<basic_block> blocks = blocks_of(loop);
  auto is_apart = [&](basic_block bb) {
    return !plan.streamed.count(bb) || (bb->loop_father != loop && plan.whole.count(bb->loop_father));
  };
  if (std::any_of(blocks.begin(), blocks.end(), is_apart))
    mark_edge(plan, back, "trip");
  for (edge exit : get_loop_exit_edges(loop))
    mark_edge(plan, exit, "leave");
}

bool calls_one_of(gimple *stmt, const char *names) {
  return is_gimple_call(stmt) && gimple_call_fndecl(stmt) && is_among(names, callee_of(as_a<gcall *>(stmt)));
}

bool is_from_handed_data(tree ref) {
  tree object = get_base_address(ref);
  tree pointer = TREE_CODE(object) == MEM_REF ? TREE_OPERAND(object, 0) : NULL_TREE;
  return pointer && TREE_CODE(pointer) == SSA_NAME && SSA_NAME_VAR(pointer) && DECL_NAME(SSA_NAME_VAR(pointer)) &&
         id_equal(DECL_NAME(SSA_NAME_VAR(pointer)), ".omp_data_i") && POINTER_TYPE_P(TREE_TYPE(ref));
}

// Whether the statements between a lock's two calls only update shared words, and let nothing that they read out.
bool is_blind(const std::vector<gimple *> &section) {
  std::set<gimple *> inside(section.begin(), section.end());
  std::set<tree> learned;
  std::set<std::string> read;
  for (gimple *stmt : section) {
    if (!is_gimple_assign(stmt) || gimple_has_volatile_ops(stmt))
      return false;
    tree target = gimple_assign_lhs(stmt), operand;
    bool knows = gimple_assign_load_p(stmt) && !is_from_handed_data(gimple_assign_rhs1(stmt));
    if (knows)
      read.insert(variable_name(gimple_assign_rhs1(stmt)));
    ssa_op_iter operands;
    FOR_EACH_SSA_TREE_OPERAND(operand, stmt, operands, SSA_OP_USE)
      knows |= learned.count(operand) > 0;
    if (!knows)
      continue;
    if (gimple_store_p(stmt)) {
      tree object = get_base_address(target);
      bool shared = !DECL_P(object) || (is_global_var(object) && !DECL_THREAD_LOCAL_P(object));
      if (!shared || variable_name(target).empty() || !read.count(variable_name(target)))
        return false;
      continue;
    }
    learned.insert(target);
    imm_use_iterator uses;
    use_operand_p use;
    FOR_EACH_IMM_USE_FAST(use, uses, target)
      if (!is_gimple_debug(USE_STMT(use)) && !inside.count(USE_STMT(use)))
        return false;
  }
  return true;
}

bool same_lock(gimple *start, gimple *end) {
  return gimple_call_num_args(start) == gimple_call_num_args(end) &&
         (!gimple_call_num_args(start) || operand_equal_p(gimple_call_arg(start, 0), gimple_call_arg(end, 0)));
}

void mark_blind_sections(Plan &plan, const std::vector<gimple *> &statements) {
  auto opens = [](gimple *stmt) {
    return calls_one_of(stmt, "GOMP_critical_start GOMP_critical_name_start omp_set_lock omp_set_lock_");
  };
  auto closes = [](gimple *stmt) {
    return calls_one_of(stmt, "GOMP_critical_end GOMP_critical_name_end omp_unset_lock omp_unset_lock_");
  };
  for (auto start = statements.begin(); start != statements.end(); ++start) {
    auto end = opens(*start) ? std::find_if(start, statements.end(), closes) : statements.end();
    if (end != statements.end() && same_lock(*start, *end) && is_blind({start + 1, end}))
      mark_call(plan, *start, "blind");
  }
}

} // namespace

void plan_marks(Plan &plan, function *fn) {
  bool shares = false;
  for (class loop *loop : loops_list(fn, 0))
    if (const LoopDirective *directive = shared_directive(loop)) {
      mark_loop(plan, loop, *directive);
      shares = true;
    }
  basic_block bb;
  FOR_EACH_BB_FN(bb, fn) {
    if (plan.streamed.count(bb))
      continue;
    std::vector<gimple *> statements = statements_of(bb);
    mark_blind_sections(plan, statements);
    for (gimple *stmt : statements) // where there is a shared loop, GCC itself asks
      if (!shares && is_gimple_call(stmt) && asks_for_thread(gimple_call_fndecl(stmt)))
        mark_call(plan, stmt, "personal");
  }
}

} // namespace swrun::meter

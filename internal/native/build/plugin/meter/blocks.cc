// Meters code that is not in a streamed loop: one record for each stretch of a
// basic block between calls, holding the addresses that the stretch used.
#include "meter.h"

namespace swrun::meter {
namespace {

// These, with a loop's limits, bound how far a trace can pass its limit.
constexpr int most_unchecked_words = 2048, most_words_on_path = 512;
constexpr size_t longest_stretch = 1024; // in ops

bool can_repeat(basic_block bb) {
  for (edge e : bb->preds)
    if (e->flags & (EDGE_DFS_BACK | EDGE_EH | EDGE_ABNORMAL))
      return true;
  return false;
}

class Stretch {
public:
  Stretch(Plan &plan, basic_block bb) : plan(plan), bb(bb) {
    heads = bb == bb->loop_father->header && !plan.whole.count(bb->loop_father);
    entry = bb == single_succ(ENTRY_BLOCK_PTR_FOR_FN(cfun));
    check = entry || can_repeat(bb) || find_edge(bb, EXIT_BLOCK_PTR_FOR_FN(cfun));
  }

  void add(gimple *stmt, bool traced = true) {
    if (body.ops.size() >= longest_stretch)
      end_before(stmt);
    if (!where)
      where = location_of(stmt);
    body.add(stmt, traced);
  }

  // Ends the stretch before a statement, or with none at the end of the block.
  void end_before(gimple *stmt, const std::string &callee = "") {
    bool last = !stmt || stmt_ends_bb_p(stmt);
    bool checks = check && (entry || last || !body.ops.empty());
    if (body.ops.empty() && !checks)
      return;
    checks = checks || must_check(plan, 1 + body.operands.size());
    Json site = body.describe("block", where, bb->loop_father).text("callee", callee).flag("heads", heads);
    if (entry)
      site.flag("entry", true);
    if (stmt && role_of(stmt) == Role::call)
      site.flag("calls", true).list("callFrames", frames_at(location_of(stmt)));
    plan.edits.push_back([=, bb = bb, operands = body.operands, site = site.str()](Tracer &tracer) {
      std::vector<tree> words;
      for (const Operand &operand : operands) {
        words.push_back(tracer.word(operand.base));
        tracer.place_before(operand.first_use);
      }
      tracer.record(site, words, checks);
      stmt ? tracer.place_before(stmt) : tracer.place_at_end(bb);
    });
    body = Body();
    where = UNKNOWN_LOCATION;
    entry = heads = false;
    check = find_edge(bb, EXIT_BLOCK_PTR_FOR_FN(cfun));
  }

private:
  Plan &plan;
  basic_block bb;
  Body body;
  location_t where = UNKNOWN_LOCATION;
  bool entry, heads, check;
};

// The symbol of a callee that another file may or may not have metered.
std::string outside_callee(gcall *call) {
  tree callee = gimple_call_fndecl(call);
  return callee && DECL_EXTERNAL(callee) ? callee_of(call) : "";
}

bool is_polled(gimple *stmt) { return gimple_assign_load_p(stmt) && !is_private(gimple_assign_rhs1(stmt)); }

// A way in that has not been planned as a block may have used up everything.
int words_on_path_to(const Plan &plan, basic_block bb) {
  int most = 0;
  for (edge e : bb->preds) {
    auto known = plan.words_on_path.find(e->src);
    most = std::max(most, known == plan.words_on_path.end() ? most_words_on_path : known->second);
  }
  return most;
}

} // namespace

// The trace is checked for room on entering and leaving a function and in each
// cycle. Other records go unchecked, up to an allowance for each function.
// Beyond that the checks are spaced along each path, for each adds two blocks to compile.
bool must_check(Plan &plan, size_t words) {
  plan.unchecked_words += words;
  if (plan.unchecked_words <= most_unchecked_words)
    return false;
  if (!plan.planning)
    return true;
  int &on_path = plan.words_on_path[plan.planning];
  on_path += words;
  if (on_path <= most_words_on_path)
    return false;
  on_path = 0;
  return true;
}

std::vector<gimple *> statements_of(basic_block bb) {
  std::vector<gimple *> statements;
  for (gimple_stmt_iterator at = gsi_start_bb(bb); !gsi_end_p(at); gsi_next(&at)) {
    enum gimple_code code = gimple_code(gsi_stmt(at));
    if (code != GIMPLE_DEBUG && code != GIMPLE_LABEL && code != GIMPLE_PREDICT && code != GIMPLE_NOP)
      statements.push_back(gsi_stmt(at));
  }
  return statements;
}

// A loop that is metered block by block says when it is entered, and its header counts its trips.
void plan_entry(Plan &plan, class loop *loop) {
  edge entry = loop_preheader_edge(loop);
  if (plan.whole.count(loop) || (entry->flags & EDGE_COMPLEX))
    return;
  location_t where = location_of(loop);
  plan.edits.push_back([=, site = site_at("block", where, loop).flag("enters", true).str(),
                        check = must_check(plan, 1)](Tracer &tracer) {
    tracer.record(site, {}, check);
    tracer.place_on(entry, where);
  });
}

void plan_block(Plan &plan, basic_block bb) {
  bool polling = plan.polls.count(bb->loop_father);
  int on_path = words_on_path_to(plan, bb);
  plan.words_on_path[bb] = on_path;
  plan.planning = bb;
  Stretch stretch(plan, bb);
  for (gimple *stmt : statements_of(bb)) {
    switch (polling && is_polled(stmt) ? Role::ordered : role_of(stmt)) {
    case Role::plain:
      stretch.add(stmt);
      break;
    case Role::ordered:
      stretch.end_before(stmt);
      plan_ordered(plan, stmt, polling);
      stretch.add(stmt, false);
      break;
    case Role::routine:
      if (is_gimple_call(stmt))
        stretch.add(stmt);
      stretch.end_before(stmt);
      plan_routine(plan, stmt);
      break;
    case Role::call:
      // Nothing may come between setjmp and the start of its block.
      if (gimple_call_flags(stmt) & ECF_RETURNS_TWICE)
        break;
      stretch.add(stmt);
      stretch.end_before(stmt, outside_callee(as_a<gcall *>(stmt)));
      plan_library_call(plan, as_a<gcall *>(stmt));
    }
  }
  stretch.end_before(nullptr);
}

} // namespace swrun::meter

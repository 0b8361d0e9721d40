// Meters a loop without calls as a whole. An address that moves evenly is a
// stream, and costs the running program nothing until the loop ends. A block
// that some trips skip (an arm) sets the trip's bit in a mask, and any other
// address is stored in a column with a row for each trip; a loop with either
// writes a record every 64 trips.
//
//   site, first trip, trips, reach, bases and steps..., masks..., rows...
//
// A loop may be left in mid-trip: reach counts the ops that such a trip passed.
//
// A loop around others that write records of their own has no rows, and is
// metered up to 64 trips late. So it takes in only those of its blocks whose
// addresses move so slowly that the cache would hardly notice.
#include "meter.h"

namespace swrun::meter {
namespace {

constexpr int trips_per_record = 64;
constexpr unsigned slow_step = 16; // in bytes
constexpr size_t most_exits = 16, most_arms = 63, most_columns = 96, most_operands = 1024;

bool can_stream(class loop *loop, const std::vector<basic_block> &blocks) {
  auto_vec<edge> exits = get_loop_exit_edges(loop);
  if (exits.is_empty() || exits.length() > most_exits)
    return false;
  for (basic_block bb : blocks) {
    if (bb == bb->loop_father->header && is_stateless(bb->loop_father))
      return false;
    for (edge e : bb->succs)
      if ((e->flags & EDGE_COMPLEX) || ((e->flags & EDGE_DFS_BACK) && e->dest != e->dest->loop_father->header &&
                                        flow_bb_inside_loop_p(loop, e->dest)))
        return false;
    for (gimple *stmt : statements_of(bb))
      if (role_of(stmt) != Role::plain)
        return false;
  }
  return !(loop_preheader_edge(loop)->flags & EDGE_COMPLEX);
}

bool has_slow_steps(basic_block bb) {
  for (gimple *stmt : statements_of(bb))
    for (Reference reference : references_of(stmt)) {
      Address address = address_of(reference.ref, bb->loop_father);
      bool fixed = address.step && TREE_CODE(address.step) == INTEGER_CST;
      if (address.traced && !(fixed && absu_hwi(int_cst_value(address.step)) <= slow_step))
        return false;
    }
  return true;
}

struct Exit {
  edge way;
  size_t reach; // 0 if the last trip is whole
  bool whole;
};

struct StreamedLoop {
  void operator()(Tracer &tracer);
  void start_record(Tracer &tracer);
  void end_record(Tracer &tracer, tree done, size_t reach);
  bool per_trip() const { return encloses || !arms.empty() || !columns.empty(); }
  size_t fixed_words() const { return 4 + streams.size() + arms.size(); }

  std::string site;
  location_t where;
  edge entry, back;
  std::vector<Exit> exits;
  std::vector<tree> streams; // bases, each followed by its step if that is not constant
  std::vector<Operand> columns;
  std::vector<basic_block> arms;
  std::vector<basic_block> blocks;
  bool encloses; // loops with records of their own
  bool check;
  tree first, trips, row;
  std::vector<tree> masks;
};

tree plus(tree variable, int amount) {
  return build2(PLUS_EXPR, size_type_node, variable, build_int_cst(size_type_node, amount));
}

void StreamedLoop::start_record(Tracer &tracer) {
  tracer.assign(trips, size_zero_node);
  for (tree mask : masks)
    tracer.assign(mask, size_zero_node);
  if (!columns.empty())
    tracer.assign(row, words_after(tracer.cursor(), size_int(fixed_words())));
}

// The rows are in place already, for nothing else writes to the trace meanwhile.
void StreamedLoop::end_record(Tracer &tracer, tree done, size_t reach) {
  std::vector<tree> words = {first, done, size_int(reach)};
  words.insert(words.end(), streams.begin(), streams.end());
  words.insert(words.end(), masks.begin(), masks.end());
  tree at = tracer.cursor();
  tracer.write(at, site, words);
  tree rows = fold_convert(sizetype, plus(done, reach ? 1 : 0));
  tree row_words = size_binop(MULT_EXPR, rows, size_int(columns.size()));
  tracer.advance(words_after(at, size_binop(PLUS_EXPR, row_words, size_int(fixed_words()))), check);
}

void StreamedLoop::operator()(Tracer &tracer) {
  first = tracer.variable();
  trips = tracer.variable();
  row = tracer.variable(ptr_type_node);
  for (basic_block arm : arms) {
    tree mask = masks.emplace_back(tracer.variable());
    tree bit = build2(LSHIFT_EXPR, size_type_node, build_one_cst(size_type_node), trips);
    tracer.assign(mask, build2(BIT_IOR_EXPR, size_type_node, mask, bit));
    tracer.place_at_end(arm);
  }
  for (size_t i = 0; i < columns.size(); i++) {
    tracer.store(row, i, columns[i].base);
    tracer.place_before(columns[i].first_use);
  }

  // Unoptimised code would keep a variable's first value beside its present one, and a debugger would find neither.
  for (size_t i = 0; !optimize && i < streams.size(); i++)
    if (!TREE_CONSTANT(streams[i])) {
      tree kept = tracer.variable();
      tracer.assign(kept, std::exchange(streams[i], kept));
    }
  tracer.assign(first, size_zero_node);
  start_record(tracer);
  tracer.place_on(entry, where);

  tracer.assign(trips, plus(trips, 1));
  if (!columns.empty())
    tracer.assign(row, words_after(row, size_int(columns.size())));
  if (per_trip())
    tracer.when(EQ_EXPR, trips, build_int_cst(size_type_node, trips_per_record), [&] {
      end_record(tracer, trips, 0);
      tracer.assign(first, plus(first, trips_per_record));
      start_record(tracer);
    });
  if (encloses)
    tracer.drain_if_full(tracer.cursor());
  tracer.place_on(back, where);

  for (const Exit &exit : exits) {
    end_record(tracer, plus(trips, exit.whole), exit.reach);
    tracer.place_on(exit.way, where);
  }
}

// Describes the loop's blocks, and notes its arms and how far each exit is into a trip.
bool read_blocks(Body &body, const std::vector<basic_block> &blocks, StreamedLoop &streamed) {
  class loop *loop = body.loop;
  for (basic_block bb : blocks) {
    if (bb->loop_father != loop || (streamed.encloses && !has_slow_steps(bb))) {
      if (loop_exits_from_bb_p(loop, bb))
        return false;
      if (!streamed.encloses)
        streamed.blocks.push_back(bb);
      continue;
    }
    streamed.blocks.push_back(bb);
    bool always = dominated_by_p(CDI_DOMINATORS, loop->latch, bb);
    size_t before = body.ops.size();
    body.arm = always ? 0 : streamed.arms.size() + 1;
    body.add_phis(bb);
    for (gimple *stmt : statements_of(bb))
      body.add(stmt);
    if (class loop *inner = loop_entered_from(bb); inner && !streamed.encloses && !body.add_short_loop(inner))
      return false;
    if (!always && body.ops.size() > before)
      streamed.arms.push_back(bb);
    for (edge e : bb->succs)
      if (loop_exit_edge_p(loop, e))
        streamed.exits.push_back({e, body.ops.size(), false});
  }
  for (Exit &exit : streamed.exits)
    if (exit.reach == body.ops.size())
      exit = {exit.way, 0, true};
  body.close_loop();
  return true;
}

bool plan_streams(Plan &plan, class loop *loop, const std::vector<basic_block> &blocks, bool encloses) {
  Body body(loop);
  StreamedLoop streamed{};
  streamed.encloses = encloses;
  if (!read_blocks(body, blocks, streamed))
    return false;
  for (const Operand &operand : body.operands) {
    if (!operand.step) {
      streamed.columns.push_back(operand);
      continue;
    }
    streamed.streams.push_back(operand.base);
    if (TREE_CODE(operand.step) != INTEGER_CST)
      streamed.streams.push_back(operand.step);
  }
  if (streamed.arms.size() > most_arms || streamed.columns.size() > most_columns ||
      body.operands.size() > most_operands)
    return false;

  streamed.where = location_of(loop);
  streamed.site = body.describe("loop", streamed.where, loop)
                      .flag("encloses", encloses)
                      .text("function", lang_hooks.decl_printable_name(current_function_decl, 0))
                      .number("arms", streamed.arms.size())
                      .flag("vector", !encloses && runs_on_vectors(body))
                      .flag("prefetched", is_prefetched(body))
                      .number("jammable", copies_jammable(body))
                      .number("held", values_held(body))
                      .str();
  streamed.entry = loop_preheader_edge(loop);
  streamed.back = loop_latch_edge(loop);
  streamed.check = streamed.per_trip() || must_check(plan, streamed.fixed_words());
  plan.streamed.insert(streamed.blocks.begin(), streamed.blocks.end());
  plan.whole.insert(loop);
  plan.edits.push_back(streamed);
  return true;
}

} // namespace

// In an order in which each block comes after all that lead to it.
std::vector<basic_block> blocks_of(class loop *loop) {
  std::vector<basic_block> order;
  std::set<basic_block> seen = {loop->header};
  std::function<void(basic_block)> visit = [&](basic_block bb) {
    for (edge e : bb->succs)
      if (flow_bb_inside_loop_p(loop, e->dest) && seen.insert(e->dest).second)
        visit(e->dest);
    order.push_back(bb);
  };
  visit(loop->header);
  return {order.rbegin(), order.rend()};
}

void plan_loop(Plan &plan, class loop *loop) {
  std::vector<basic_block> blocks = blocks_of(loop);
  if (!can_stream(loop, blocks))
    return;
  bool folds = true;
  for (class loop *inner = loop->inner; inner; inner = inner->next)
    folds = folds && short_trips(inner);
  if (!(folds && plan_streams(plan, loop, blocks, false)) && loop->inner)
    plan_streams(plan, loop, blocks, true);
}

} // namespace swrun::meter

// What a compiler could do to a loop, beyond what GCC has done by now. The chip
// file says which of it the vendor's compiler does.
#include "meter.h"

namespace swrun::meter {
namespace {

constexpr HOST_WIDE_INT most_copies = 64;

bool carries_only_counters(class loop *loop) {
  for (gphi_iterator at = gsi_start_phis(loop->header); !gsi_end_p(at); gsi_next(&at)) {
    tree value = gimple_phi_result(at.phi());
    affine_iv iv;
    if (!virtual_operand_p(value) && !simple_iv(loop, loop, value, &iv, true))
      return false;
  }
  return true;
}

// Whether each trip of a loop stores only to a place of its own, which its inner loop does not read.
bool stores_apart(class loop *outer, const Body &inner) {
  for (basic_block bb : blocks_of(outer))
    for (gimple *stmt : statements_of(bb)) {
      if (role_of(stmt) != Role::plain)
        return false;
      if (!gimple_vdef(stmt) || gimple_clobber_p(stmt))
        continue;
      tree place = gimple_get_lhs(stmt), step = place ? address_of(place, outer).step : NULL_TREE;
      auto is_read = [&](const Access &access) { return refs_may_alias_p(place, access.ref); };
      if (!step || integer_zerop(step) || std::any_of(inner.accesses.begin(), inner.accesses.end(), is_read))
        return false;
    }
  return true;
}

} // namespace

// The streams of an innermost loop can be prefetched.
bool is_prefetched(const Body &body) { return optimize >= 3 && !body.loop->inner; }

// The sums of several trips of an outer loop can run side by side, so that they
// hide each other's latency. This is how many at most, or 0.
int copies_jammable(const Body &body) {
  class loop *loop = body.loop, *outer = loop_outer(loop);
  if (optimize < 3 || loop->inner || outer->inner->next || !loop_outer(outer))
    return 0;
  tree trips = number_of_latch_executions(loop);
  bool same_trips = !chrec_contains_undetermined(trips) && expr_invariant_in_loop_p(outer, trips);
  HOST_WIDE_INT most_outer_trips = max_stmt_executions_int(outer);
  if (!same_trips || !carries_only_counters(outer) || !stores_apart(outer, body))
    return 0;
  return most_outer_trips < 0 ? most_copies : std::min(most_outer_trips, most_copies);
}

// How hard the compiler was asked to try, numbered as pipeline.Effort is.
int effort() {
  enum { usual, unoptimised, light, unrolling };
  if (!optimize)
    return unoptimised;
  // From GCC 13 on, -O2 sets the flag by itself, for the sake of the host.
  if (flag_unroll_all_loops || (flag_unroll_loops && global_options_set.x_flag_unroll_loops))
    return unrolling;
  return optimize < 2 || optimize_size ? light : usual;
}

// The registers that a loop needs in all its trips: its pointers, and the numbers that come from outside it.
int values_held(const Body &body) {
  std::set<tree> values;
  std::set<hashval_t> literals;
  for (basic_block bb : blocks_of(body.loop))
    for (gimple *stmt : statements_of(bb)) {
      if (bb->loop_father != body.loop || !is_gimple_assign(stmt) || gimple_vuse(stmt) || only_forms_addresses(stmt))
        continue;
      for (unsigned i = 1; i < gimple_num_ops(stmt); i++) {
        tree value = gimple_op(stmt, i);
        if (TREE_CODE(value) == REAL_CST)
          literals.insert(real_hash(TREE_REAL_CST_PTR(value)));
        else if (TREE_CODE(value) == SSA_NAME && expr_invariant_in_loop_p(body.loop, value))
          values.insert(value);
      }
    }
  return values.size() + literals.size() + body.operands.size();
}

} // namespace swrun::meter

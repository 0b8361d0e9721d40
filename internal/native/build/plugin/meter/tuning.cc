// What the vendor's compilers do to loops at -O3, beyond what GCC has done by now.
// Both are seen in the code that they make of a plain matrix product.
#include "meter.h"

namespace swrun::meter {
namespace {

constexpr int jammed_copies = 5;

bool is_for_first_chip() { return options.chip == "sw26010"; }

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

// The SW26010pro's compiler prefetches the streams of an innermost loop on the MPE.
bool is_prefetched(const Body &body) { return optimize >= 3 && !is_for_first_chip() && !body.loop->inner; }

// The SW26010's compiler runs the sums of several trips of an outer loop side by
// side, so that they hide each other's latency. This is how many, or 0.
int copies_jammed(const Body &body) {
  class loop *loop = body.loop, *outer = loop_outer(loop);
  if (optimize < 3 || !is_for_first_chip() || loop->inner || outer->inner->next || !loop_outer(outer))
    return 0;
  tree trips = number_of_latch_executions(loop);
  bool same_trips = !chrec_contains_undetermined(trips) && expr_invariant_in_loop_p(outer, trips);
  HOST_WIDE_INT most_outer_trips = max_stmt_executions_int(outer);
  bool enough_trips = most_outer_trips < 0 || most_outer_trips >= jammed_copies;
  return same_trips && enough_trips && carries_only_counters(outer) && stores_apart(outer, body) ? jammed_copies : 0;
}

} // namespace swrun::meter

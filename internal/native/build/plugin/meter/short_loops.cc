// Folds a loop of a few fixed trips into the loop around it, as one op and the
// bytes that all its trips touch. It is still priced as a loop, but a nest over
// 4 x 4 points then writes one record and not twenty.
#include "meter.h"

namespace swrun::meter {
namespace {

constexpr unsigned most_short_trips = 16;
constexpr size_t most_folded_accesses = 256;

bool has_fixed_steps(const Body &body) {
  return std::all_of(body.accesses.begin(), body.accesses.end(), [](const Access &access) {
    return access.operand < 0 || (access.address.step && TREE_CODE(access.address.step) == INTEGER_CST);
  });
}

} // namespace

// Its trips, if they are few, fixed and whole, and otherwise 0.
HOST_WIDE_INT short_trips(class loop *loop) {
  edge exit = single_exit(loop);
  if (!exit || exit->dest->loop_father != loop_outer(loop) || !single_pred_p(loop->latch) ||
      single_pred(loop->latch) != exit->src || !statements_of(loop->latch).empty())
    return 0;
  tree repeats = number_of_latch_executions(loop);
  return tree_fits_uhwi_p(repeats) && tree_to_uhwi(repeats) < most_short_trips ? tree_to_uhwi(repeats) + 1 : 0;
}

// The inner loop that a block is the preheader of, if any.
class loop *loop_entered_from(basic_block bb) {
  class loop *next = single_succ_p(bb) ? single_succ(bb)->loop_father : nullptr;
  return next && loop_outer(next) == bb->loop_father ? next : nullptr;
}

bool Body::add_short_loop(class loop *inner) {
  HOST_WIDE_INT trips = short_trips(inner);
  if (!trips)
    return false;
  Body body(inner);
  for (basic_block bb : blocks_of(inner)) {
    if (bb->loop_father != inner)
      continue;
    if (!dominated_by_p(CDI_DOMINATORS, inner->latch, bb))
      return false;
    body.add_phis(bb);
    for (gimple *stmt : statements_of(bb))
      body.add(stmt);
    if (class loop *next = loop_entered_from(bb); next && !body.add_short_loop(next))
      return false;
  }
  body.close_loop();
  if (!has_fixed_steps(body) || runs_on_vectors(body))
    return false;
  emit("loop", {});
  ops.back().inner = {Json().number("trips", trips).list("ops", body.describe_ops())};
  for (const Access &access : body.accesses)
    if (access.operand >= 0)
      add_sweep(access, trips);
  return accesses.size() <= most_folded_accesses;
}

// Adds what an access of the short loop just added touches over all its trips.
void Body::add_sweep(Access access, HOST_WIDE_INT trips) {
  Address &address = access.address;
  HOST_WIDE_INT step = int_cst_value(address.step), pieces = 1;
  address = start_of(address, loop);
  address.indexed = false;
  if (step == 0) {
    access.repeats = (access.repeats + 1) * trips - 1;
  } else if (abs_hwi(step) == address.size) {
    address.offset += std::min<HOST_WIDE_INT>(0, step * (trips - 1));
    address.size *= trips;
  } else {
    pieces = trips;
  }
  Sources none;
  access.op = ops.size() - 1;
  access.operand = operand_for(access.stmt, address, none);
  for (; pieces > 0; pieces--, address.offset += step)
    accesses.push_back(access);
}

} // namespace swrun::meter

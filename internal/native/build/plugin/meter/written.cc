// Assembly in a body: its instructions come from the markers, and only its addresses from the translated statements.
#include "meter.h"

namespace swrun::meter {

void Body::add_marked(gimple *stmt, const assembly::Marker &marker) {
  if (marker.role != assembly::Marker::code) {
    tree value = TREE_VALUE(gimple_asm_input_op(as_a<gasm *>(stmt), 0));
    if (marker.role == assembly::Marker::input)
      writers[marker.operand] = sources_of(value);
    else if (TREE_CODE(value) == SSA_NAME)
      sources[value] = writers[marker.operand];
    return;
  }
  bool repeats = marker.loops && !loop; // a loop that is metered block by block
  if (repeats)
    writers.clear(), early_reads.clear();
  for (size_t i = 0; i < marker.steps.size(); i++) {
    const assembly::Step &step = marker.steps[i];
    Sources needs;
    for (int read : step.reads)
      if (auto writer = writers.find(read); writer != writers.end())
        needs.insert(needs.end(), writer->second.begin(), writer->second.end());
      else
        early_reads.push_back({ops.size(), read});
    Sources result = emit(step.kind, needs, step.lanes);
    Op &op = ops.back();
    op.bytes = step.bytes;
    op.origin = i >= marker.from && i < marker.to ? Origin::written : Origin::neighbour;
    op.uniform =
        !strcmp(step.kind, "branch") && (loop ? bool(loop_exits_from_bb_p(loop, gimple_bb(stmt))) : marker.loops);
    for (int written : step.writes)
      writers[written] = result;
  }
  if (repeats)
    carry_registers();
}

// What a trip reads before it has written it comes from the trip before.
void Body::carry_registers() {
  for (auto [op, read] : std::exchange(early_reads, {}))
    for (int writer : writers[read])
      if (writer >= 0)
        ops[op].carried.push_back(writer);
}

void Body::add_translated(gimple *stmt, bool traced) {
  Sources needs = sources_of(stmt);
  if (tree value = gimple_get_lhs(stmt); value && TREE_CODE(value) == SSA_NAME)
    sources[value] = needs;
  size_t first = ops.size();
  for (Reference reference : references_of(stmt))
    if (!assembly::is_scaffolding(get_base_address(reference.ref)))
      add_access(stmt, reference, {}, traced);
  if (role_of(stmt) == Role::call)
    emit("int", {});
  for (size_t i = first; i < ops.size(); i++)
    ops[i].origin = Origin::translated;
}

bool has_markers(function *fn) {
  basic_block bb;
  FOR_EACH_BB_FN(bb, fn)
  for (gimple *stmt : statements_of(bb))
    if (assembly::marker_of(stmt))
      return true;
  return false;
}

} // namespace swrun::meter

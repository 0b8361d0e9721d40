// Turns statements into instructions with dependences.
#include "meter.h"

namespace swrun::meter {
namespace {

// In words. It bounds the description of a structure that is passed by value.
constexpr HOST_WIDE_INT longest_copy = 64;

void merge(std::vector<int> &into, const std::vector<int> &more) {
  for (int source : more)
    if (std::find(into.begin(), into.end(), source) == into.end())
      into.push_back(source);
}

// Unoptimised code keeps the user's variables in its stack frame.
bool lives_on_stack(tree value) {
  return !optimize && TREE_CODE(value) == SSA_NAME && SSA_NAME_VAR(value) && !DECL_ARTIFICIAL(SSA_NAME_VAR(value)) &&
         !DECL_REGISTER(SSA_NAME_VAR(value)) && !DECL_IN_SYSTEM_HEADER(SSA_NAME_VAR(value));
}

// The chip's measured cost of issuing a DMA or RMA, and of waiting for it, includes the call.
bool is_transfer(const std::string &callee) {
  for (const char *start : {"swrun_dma", "swrun_rma", "swrun_wait", "swrun_issue_dma", "crts_dma_", "crts_rma_", "athread_dma_", "athread_rma_"})
    if (startswith(callee.c_str(), start))
      return true;
  return callee == "athread_get" || callee == "athread_put" || callee == "athread_get_" || callee == "athread_put_";
}

std::vector<const char *> instructions_of(gcall *call) {
  if (has_vector_instructions(call))
    return vector_instructions(call);
  if (std::vector<const char *> chain; expands_power(call, &chain))
    return chain;
  const char *math = math_kind(call);
  if (math && !strcmp(math, "powi"))
    return {"call", "mul", "mul", "mul"};
  if (math)
    return {math};
  Role role = role_of(call);
  if (role == Role::call && is_transfer(callee_of(call)))
    return {"int"};
  if (role == Role::call || role == Role::routine)
    return {"call"};
  if (!gimple_call_lhs(call) || is_simple_builtin(gimple_call_fndecl(call)))
    return {};
  return {"int"};
}

// The loads or stores that it takes. A vector that may be misaligned takes one for each end.
HOST_WIDE_INT moves_for(tree ref, HOST_WIDE_INT size) {
  if (vector_in(TREE_TYPE(ref)))
    return may_be_misaligned(TREE_TYPE(ref)) ? 2 : 1;
  return AGGREGATE_TYPE_P(TREE_TYPE(ref)) ? std::clamp<HOST_WIDE_INT>(CEIL(size, 8), 1, longest_copy) : 1;
}

const char *select_for(tree value) { return FLOAT_TYPE_P(TREE_TYPE(value)) ? "select" : "int"; }

} // namespace

Body::Sources Body::emit(const char *kind, const Sources &needs, int lanes) {
  ops.push_back({kind, needs, {}, lanes, arm, uniform, false, {}, bytes});
  return {int(ops.size()) - 1};
}

Body::Sources Body::sources_of(tree value) {
  auto found = sources.find(value);
  return found == sources.end() ? Sources() : found->second;
}

Body::Sources Body::sources_of(gimple *stmt) {
  Sources all;
  ssa_op_iter operands;
  tree value;
  FOR_EACH_SSA_TREE_OPERAND(value, stmt, operands, SSA_OP_USE)
    merge(all, lives_on_stack(value) ? emit("load", sources_of(value)) : sources_of(value));
  return all;
}

void Body::add(gimple *stmt, bool traced) {
  if (const assembly::Marker *marker = assembly::marker_of(stmt))
    return add_marked(stmt, *marker);
  if (assembly::is_translated(stmt))
    return add_translated(stmt, traced);
  if (gimple_clobber_p(stmt) || only_forms_addresses(stmt))
    return;
  uniform = is_induction(stmt);
  Sources result = sources_of(stmt);
  std::vector<Reference> references = references_of(stmt);
  for (Reference reference : references)
    if (!reference.write)
      result = add_access(stmt, reference, result, traced);

  size_t first_op = ops.size();
  tree value = gimple_get_lhs(stmt), widest = widest_value(stmt);
  bytes = widest ? narrow_float_bytes(TREE_TYPE(widest)) : 0;
  if (gassign *assignment = dyn_cast<gassign *>(stmt)) {
    result = add_assignment(assignment, result);
  } else if (gcall *call = dyn_cast<gcall *>(stmt)) {
    for (const char *kind : instructions_of(call))
      result = emit(kind, result, widest ? lanes_of(TREE_TYPE(widest)) : 0);
  } else if (is_a<gcond *>(stmt) || is_a<gswitch *>(stmt)) {
    basic_block bb = gimple_bb(stmt);
    uniform = loop && loop_exits_from_bb_p(loop, bb);
    conditions[bb] = emit(select_for(gimple_op(stmt, 0)), result);
    if (!loop || !becomes_select(bb))
      emit("branch", conditions[bb]);
  }
  if (is_software_float(stmt))
    for (size_t i = first_op; i < ops.size(); i++)
      ops[i].kind = in_software(ops[i].kind);

  if (!references.empty() && references.back().write)
    add_access(stmt, references.back(), result, traced);
  else if (value)
    sources[value] = lives_on_stack(value) ? emit("store", result) : result;
  uniform = false;
  bytes = 0;
}

Body::Sources Body::add_assignment(gassign *stmt, Sources needs) {
  int lanes = lanes_of(TREE_TYPE(gimple_assign_lhs(stmt)));
  if (fused.count(stmt))
    return emit("fma", needs, lanes);
  if (!fuses(stmt, fused))
    for (const char *kind : instructions_of(stmt))
      needs = emit(kind, needs, lanes);
  return needs;
}

Body::Sources Body::add_access(gimple *stmt, Reference reference, Sources needs, bool traced) {
  Address address = address_of(reference.ref, loop);
  int operand = traced && address.traced ? operand_for(stmt, address, needs) : -1;
  tree type = TREE_TYPE(reference.ref);
  Sources last;
  for (HOST_WIDE_INT i = 0; i < moves_for(reference.ref, address.size); i++)
    last = emit(reference.write ? "store" : "load", needs, lanes_of(type));
  bool still = address.step && integer_zerop(address.step);
  bool dense = address.step && TREE_CODE(address.step) == INTEGER_CST &&
               absu_hwi(int_cst_value(address.step)) == absu_hwi(address.size);
  ops.back().uniform = still;
  ops.back().scattered = loop && !still && !dense;
  accesses.push_back({reference, stmt, address, last[0], operand});
  return may_be_misaligned(type) && !reference.write ? emit("shuffle", last, lanes_of(type)) : last;
}

// Accesses a constant apart share one operand, as they would share one register.
int Body::operand_for(gimple *stmt, const Address &address, Sources &needs) {
  for (size_t i = 0; i < operands.size(); i++) {
    const Operand &known = operands[i];
    bool alike =
        address.step ? known.step && operand_equal_p(known.step, address.step) : !known.step && known.arm == arm;
    if (alike && operand_equal_p(known.base, address.base))
      return i;
  }
  if (address.indexed && (!address.step || !optimize))
    needs = emit("int", needs);
  operands.push_back({address.base, address.step, stmt, arm});
  return operands.size() - 1;
}

void Body::add_phis(basic_block bb) {
  basic_block test = get_immediate_dominator(CDI_DOMINATORS, bb);
  for (gphi_iterator at = gsi_start_phis(bb); !gsi_end_p(at); gsi_next(&at)) {
    gphi *phi = at.phi();
    tree value = gimple_phi_result(phi);
    if (virtual_operand_p(value))
      continue;
    Sources merged;
    if (bb == loop->header) {
      phis.push_back(phi);
      merged = {-int(phis.size())};
    } else {
      for (unsigned i = 0; i < gimple_phi_num_args(phi); i++)
        merge(merged, sources_of(gimple_phi_arg_def(phi, i)));
      if (becomes_select(test) && !conditions[test].empty()) { // assembly has its own instructions for that
        merge(merged, conditions[test]);
        merged = emit(select_for(value), merged);
      }
    }
    sources[value] = merged;
  }
}

// Adds what ties a trip to the one before: its variables, its memory, and a
// stepping pointer for each operand but the first, which serves as the counter.
void Body::close_loop() {
  for (Op &op : ops) {
    Sources all = std::move(op.needs);
    op.needs.clear();
    for (int source : all)
      if (source >= 0)
        op.needs.push_back(source);
      else
        for (int last : sources_of(PHI_ARG_DEF_FROM_EDGE(phis[-1 - source], loop_latch_edge(loop))))
          if (last >= 0)
            merge(op.carried, {last});
  }
  carry_registers();
  link_through_memory();
  arm = 0;
  uniform = true;
  int pointers = 0;
  for (const Operand &operand : operands) {
    if (!optimize || !operand.step || integer_zerop(operand.step) || assembly::is_translated(operand.first_use))
      continue;
    if (pointers > 0)
      emit("int", {});
    pointers++;
  }
}

void Body::link_through_memory() {
  for (const Access &store : accesses)
    for (const Access &load : accesses) {
      if (!store.write || load.write || !ops[store.op].inner.empty() || !ops[load.op].inner.empty())
        continue;
      HOST_WIDE_INT trips;
      bool still = load.address.step && integer_zerop(load.address.step);
      if (still && operand_equal_p(load.ref, store.ref))
        merge(load.op > store.op ? ops[load.op].needs : ops[load.op].carried, {store.op});
      else if (trips_apart(load.address, store.address, &trips) && trips == 1)
        merge(ops[load.op].carried, {store.op});
    }
}

} // namespace swrun::meter

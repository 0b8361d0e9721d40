// Meters the accesses whose outcome depends on other cores. The simulator
// catches up before each, so that it happens at its simulated time.
#include "hazards.h"

namespace swrun::meter {
namespace {

struct Atomic {
  const char *action;
  tree pointer;
  HOST_WIDE_INT size;
  tree order;
};

std::string builtin_name(gimple *stmt) {
  tree callee = is_gimple_call(stmt) ? gimple_call_fndecl(stmt) : NULL_TREE;
  return callee && fndecl_built_in_p(callee, BUILT_IN_NORMAL) ? IDENTIFIER_POINTER(DECL_NAME(callee)) : "";
}

Atomic atomic_of(gcall *call) {
  auto argument = [&](int i) { return gimple_call_arg(call, i < 0 ? gimple_call_num_args(call) + i : i); };
  if (gimple_call_internal_p(call))
    return {"update", argument(0), int_cst_value(argument(3)) & 255, argument(4)};
  std::string name = builtin_name(call);
  auto has = [&](const char *part) { return name.find(part) != std::string::npos; };
  tree order = has("__sync_") ? NULL_TREE : argument(has("compare_exchange") ? -2 : -1);
  if (has("fence") || has("synchronize"))
    return {"fence", null_pointer_node, 0, order};
  const char *action = has("_load") ? "load" : has("_store") || has("_clear") || has("_release") ? "store" : "update";
  if (!POINTER_TYPE_P(TREE_TYPE(argument(0)))) // the generic forms begin with the size
    return {action, argument(1), TREE_CODE(argument(0)) == INTEGER_CST ? int_cst_value(argument(0)) : 1, order};
  return {action, argument(0), std::max(1, atoi(name.substr(name.rfind('_') + 1).c_str())), order};
}

const char *order_name(tree order) {
  switch (order && TREE_CODE(order) == INTEGER_CST ? memmodel_base(int_cst_value(order)) : MEMMODEL_SEQ_CST) {
  case MEMMODEL_RELAXED:
    return "relaxed";
  case MEMMODEL_CONSUME:
  case MEMMODEL_ACQUIRE:
    return "acquire";
  case MEMMODEL_RELEASE:
    return "release";
  default:
    return "both";
  }
}

void plan_access(Plan &plan, gimple *stmt, Json site, tree address) {
  plan.edits.push_back([=, site = site.str()](Tracer &tracer) {
    tracer.record(site, {address}, false);
    tracer.drain();
    tracer.place_before(stmt);
  });
}

bool is_ordered_load(gimple *stmt) {
  if (is_atomic(stmt))
    return strcmp(atomic_of(as_a<gcall *>(stmt)).action, "load") == 0;
  return role_of(stmt) == Role::ordered && gimple_assign_load_p(stmt) && !gimple_vdef(stmt);
}

// Whether the statement's operands can only change with a volatile or atomic word.
bool has_steady_operands(gimple *stmt, class loop *loop, int depth = 0) {
  tree operand;
  ssa_op_iter at;
  FOR_EACH_SSA_TREE_OPERAND(operand, stmt, at, SSA_OP_USE) {
    gimple *source = SSA_NAME_DEF_STMT(operand);
    if (!gimple_bb(source) || !flow_bb_inside_loop_p(loop, gimple_bb(source)))
      continue;
    bool computed = is_gimple_assign(source) && !gimple_vuse(source);
    if (depth > 8 || !(computed || is_ordered_load(source)) || !has_steady_operands(source, loop, depth + 1))
      return false;
  }
  return true;
}

} // namespace

// Whether a loop that is not stateless, as one that counts its trips, can still
// only be ended by a change to the volatile or atomic words that it loads.
bool only_waits(class loop *loop) {
  if (!loop_outer(loop) || loop->inner)
    return false;
  bool loads = false;
  for (basic_block bb : blocks_of(loop))
    for (gimple *stmt : statements_of(bb)) {
      Role role = role_of(stmt);
      if (role != Role::plain && !is_ordered_load(stmt))
        return false;
      if ((role == Role::ordered || is_ctrl_stmt(stmt)) && !has_steady_operands(stmt, loop))
        return false;
      loads |= role == Role::ordered;
    }
  return loads;
}

// Whether the next trip must be like the last, unless memory changes.
bool is_stateless(class loop *loop) {
  if (loop->inner)
    return false;
  for (gphi_iterator at = gsi_start_phis(loop->header); !gsi_end_p(at); gsi_next(&at))
    if (!virtual_operand_p(gimple_phi_result(at.phi())))
      return false;
  for (basic_block bb : blocks_of(loop))
    for (gimple *stmt : statements_of(bb)) {
      Role role = role_of(stmt);
      bool writes = gimple_vdef(stmt) && !gimple_clobber_p(stmt);
      if (gasm *assembly = dyn_cast<gasm *>(stmt))
        writes = gimple_asm_noutputs(assembly);
      if (role == Role::call || role == Role::routine || (writes && !is_atomic(stmt)))
        return false;
    }
  return true;
}

bool is_atomic(gimple *stmt) {
  if (gimple_call_internal_p(stmt, IFN_ATOMIC_COMPARE_EXCHANGE))
    return true;
  std::string name = builtin_name(stmt);
  auto has = [&](const char *part) { return name.find(part) != std::string::npos; };
  return (has("__atomic_") || has("__sync_")) && !has("lock_free") && !has("signal_fence") && !has("feraiseexcept");
}

// Whether doing it again changes nothing: a load, a fence, or an attempt to set a word to a constant.
bool only_looks(gcall *atomic) {
  std::string name = builtin_name(atomic), action = atomic_of(atomic).action;
  auto has = [&](const char *part) { return name.find(part) != std::string::npos; };
  bool sets = has("test_and_set") || has("__atomic_exchange_") || has("compare_and_swap");
  for (unsigned i = 1; sets && i < gimple_call_num_args(atomic); i++)
    sets = CONSTANT_CLASS_P(gimple_call_arg(atomic, i));
  return sets || action == "load" || action == "fence";
}

void plan_ordered(Plan &plan, gimple *stmt, bool polled) {
  Json site = site_at("ordered", location_of(stmt), gimple_bb(stmt)->loop_father).flag("polled", polled);
  site.flag("counts", !polled && only_waits(gimple_bb(stmt)->loop_father));
  site.flag("updates", is_counted(stmt));
  if (is_atomic(stmt)) {
    Atomic atomic = atomic_of(as_a<gcall *>(stmt));
    site.text("action", atomic.action).number("size", atomic.size).text("order", order_name(atomic.order));
    plan_access(plan, stmt, site.list("variables", std::vector{variable_name(atomic.pointer)}), atomic.pointer);
  }
  for (Reference reference : references_of(stmt)) {
    Address address = address_of(reference.ref, nullptr);
    if (!address.traced)
      continue;
    Json access = Json(site).text("action", reference.write ? "store" : "load").number("size", address.size);
    access.list("variables", std::vector{variable_name(reference.ref)});
    plan_access(plan, stmt, access, size_binop(PLUS_EXPR, address.base, size_int(address.offset)));
  }
}

// A stateless loop tells the simulator each time that it goes round, and the
// simulator lets it sleep until a word that it read has changed.
// One that only waits does the same, but sleeps only after very many trips.
bool plan_poll(Plan &plan, class loop *loop) {
  edge back = loop_latch_edge(loop);
  bool stateless = is_stateless(loop);
  if ((back->flags & EDGE_COMPLEX) || !(stateless || only_waits(loop)))
    return false;
  if (stateless)
    plan.polls.insert(loop);
  location_t where = location_of(loop);
  plan.edits.push_back([=, site = site_at("poll", where, loop).flag("counts", !stateless).str()](Tracer &tracer) {
    tracer.record(site, {}, false);
    tracer.drain();
    tracer.place_on(back, where);
  });
  return stateless;
}

} // namespace swrun::meter

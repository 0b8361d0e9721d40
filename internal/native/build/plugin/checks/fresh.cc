// Has CPE code fill its locals, and what it allocates, with the unset pattern.
#include "checks.h"

namespace swrun::checks {
namespace {

bool is_filled(tree variable) {
  if (!VAR_P(variable) || is_global_var(variable) || DECL_HARD_REGISTER(variable) || TREE_THIS_VOLATILE(variable) ||
      !DECL_NAME(variable) || (DECL_ARTIFICIAL(variable) && !is_private_copy(variable)))
    return false;
  tree type = TREE_TYPE(variable), element = strip_array_types(type);
  bool descriptor = lang_GNU_Fortran() && TREE_CODE(type) == RECORD_TYPE && TYPE_LANG_FLAG_1(type);
  return (AGGREGATE_TYPE_P(type) || TREE_ADDRESSABLE(variable)) && !descriptor && !POINTER_TYPE_P(element) &&
         int_size_in_bytes(type) > 0 && TYPE_ALIGN_UNIT(element) >= 4;
}

bool ends_life(gimple *stmt) {
#if BUILDING_GCC_MAJOR >= 14
  return gimple_clobber_p(stmt, CLOBBER_STORAGE_END);
#else
  return gimple_clobber_p(stmt, CLOBBER_EOL);
#endif
}

// Where a function mentions one of its locals.
struct Mentions {
  tree variable;
  basic_block top = nullptr;             // the last block that comes before them all
  std::map<basic_block, gimple *> first; // in each block
  std::map<basic_block, bool> outlives;  // whether a block's last word on it is not the end of its life
  std::set<basic_block> ended_first;
  location_t where = UNKNOWN_LOCATION;

  // A null statement is the end of the block.
  void add(basic_block bb, gimple *stmt) {
    top = top ? nearest_common_dominator(CDI_DOMINATORS, top, bb) : bb;
    first.emplace(bb, stmt);
    outlives[bb] = true;
    if (stmt && !where)
      where = gimple_location(stmt);
  }

  void end(basic_block bb) {
    if (!first.count(bb))
      ended_first.insert(bb);
    outlives[bb] = false;
  }

  // Whether it can come to the block with a value from an earlier trip.
  bool is_live_into(basic_block start) const {
    std::set<basic_block> seen;
    for (std::vector<basic_block> pending = {start}; !pending.empty() && !ended_first.count(start);) {
      basic_block bb = pending.back();
      pending.pop_back();
      for (edge e : bb->preds) {
        auto known = outlives.find(e->src);
        if (known != outlives.end() && known->second)
          return true;
        if (known == outlives.end() && seen.insert(e->src).second)
          pending.push_back(e->src);
      }
    }
    return false;
  }
};

class Locals {
public:
  std::map<unsigned, Mentions> all; // by DECL_UID

  void read(basic_block bb) {
    for (gimple *stmt : meter::statements_of(bb))
      if (!gimple_clobber_p(stmt))
        walk_stmt_load_store_addr_ops(stmt, this, visit, visit, visit);
      else if (Mentions *mentions = ends_life(stmt) ? find(gimple_assign_lhs(stmt)) : nullptr)
        mentions->end(bb);
    for (edge e : bb->succs)
      for (gphi_iterator at = gsi_start_phis(e->dest); !gsi_end_p(at); gsi_next(&at))
        if (tree value = PHI_ARG_DEF_FROM_EDGE(at.phi(), e); TREE_CODE(value) == ADDR_EXPR)
          if (Mentions *mentions = find(TREE_OPERAND(value, 0)))
            mentions->add(bb, nullptr);
  }

private:
  Mentions *find(tree ref) {
    tree variable = get_base_address(ref);
    if (!variable || !is_filled(variable))
      return nullptr;
    Mentions &mentions = all[DECL_UID(variable)];
    mentions.variable = variable;
    return &mentions;
  }

  static bool visit(gimple *stmt, tree ref, tree, void *locals) {
    if (Mentions *mentions = static_cast<Locals *>(locals)->find(ref))
      mentions->add(gimple_bb(stmt), stmt);
    return false;
  }
};

// It is filled as late as may be, or locals whose lives do not overlap could no longer share their bytes.
void plan_local(Plan &plan, const Mentions &mentions) {
  basic_block bb = mentions.top, entry = single_succ(ENTRY_BLOCK_PTR_FOR_FN(cfun));
  while (bb != entry && mentions.is_live_into(bb))
    bb = loop_outer(bb->loop_father) ? get_immediate_dominator(CDI_DOMINATORS, bb->loop_father->header) : entry;
  tree variable = mentions.variable;
  gimple *first = mentions.first.count(bb) ? mentions.first.at(bb) : nullptr;
  if (first && gimple_get_lhs(first) == variable)
    return;
  Json origin = describe_origin(plain_name(DECL_NAME(variable)), DECL_SOURCE_LOCATION(variable), mentions.where);
  plan.edits.push_back([=](Tracer &tracer) {
    mark_addressable(variable);
    call(tracer, fresh, origin, build_fold_addr_expr(variable), DECL_SIZE_UNIT(variable));
    first ? tracer.place_before(first) : tracer.place_at_end(bb);
  });
}

std::string name_of_block(tree pointer) {
  imm_use_iterator uses;
  use_operand_p use;
  FOR_EACH_IMM_USE_FAST(use, uses, pointer)
    if (gimple *user = USE_STMT(use); gimple_assign_single_p(user) && gimple_assign_rhs1(user) == pointer &&
                                      !meter::variable_name(gimple_assign_lhs(user)).empty())
      return meter::variable_name(gimple_assign_lhs(user));
  std::string name = plain_name(SSA_NAME_IDENTIFIER(pointer));
  return name == "D" ? "" : name;
}

// Fortran's automatic and allocatable arrays come from malloc, and so do their private copies.
void plan_allocation(Plan &plan, gimple *stmt) {
  if (!gimple_call_builtin_p(stmt, BUILT_IN_MALLOC) && !gimple_alloca_call_p(stmt))
    return;
  tree pointer = gimple_call_lhs(stmt);
  if (!pointer || TREE_CODE(pointer) != SSA_NAME)
    return;
  location_t where = meter::location_of(stmt);
  plan.edits.push_back([=, origin = describe_origin(name_of_block(pointer), where, where)](Tracer &tracer) {
    if (gimple_alloca_call_p(stmt)) { // with no address yet, in case it overflows the stack
      call(tracer, fresh, origin, size_zero_node, gimple_call_arg(stmt, 0));
      tracer.place_before(stmt);
    }
    call(tracer, fresh, origin, pointer, gimple_call_arg(stmt, 0));
    tracer.place_after(stmt);
  });
}

} // namespace

void plan_fresh(Plan &plan) {
  Locals locals;
  basic_block bb;
  FOR_EACH_BB_FN(bb, cfun) locals.read(bb);
  for (const auto &[uid, mentions] : locals.all)
    if (mentions.top)
      plan_local(plan, mentions);
  for_each_statement([&](gimple *stmt) { plan_allocation(plan, stmt); });
}

} // namespace swrun::checks

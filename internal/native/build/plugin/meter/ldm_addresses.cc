// On the chip an LDM address is the same number on every CPE, and means the LDM of whoever uses it. Here each CPE's
// LDM has addresses of its own. So slave code stores CPE 0's form of an address to main memory, and turns any that it
// loads into its own. None of that is metered. The other half is glue/athread/ldm_addresses.c.
#include "meter.h"

#include "call.h"
#include "ldm_addresses.h"

namespace swrun::meter {
namespace {

bool points_to_data(tree value) {
  return POINTER_TYPE_P(TREE_TYPE(value)) && !FUNC_OR_METHOD_TYPE_P(TREE_TYPE(TREE_TYPE(value)));
}

bool is_wide_integer(tree value) {
  return TREE_CODE(value) == SSA_NAME && INTEGRAL_TYPE_P(TREE_TYPE(value)) &&
         TYPE_PRECISION(TREE_TYPE(value)) == POINTER_SIZE;
}

// The operands of a statement whose result may be an address if one of them is.
std::vector<tree> address_operands(gimple *stmt) {
  std::vector<tree> operands;
  if (gphi *phi = dyn_cast<gphi *>(stmt)) {
    for (unsigned i = 0; i < gimple_phi_num_args(phi); i++)
      operands.push_back(gimple_phi_arg_def(phi, i));
  } else if (is_gimple_assign(stmt)) {
    tree_code code = gimple_assign_rhs_code(stmt);
    if (code == PLUS_EXPR || code == BIT_AND_EXPR || code == BIT_IOR_EXPR)
      operands = {gimple_assign_rhs1(stmt), gimple_assign_rhs2(stmt)};
    else if (code == MINUS_EXPR || code == SSA_NAME || CONVERT_EXPR_CODE_P(code))
      operands = {gimple_assign_rhs1(stmt)};
  }
  return operands;
}

bool comes_from_pointer(tree integer, int depth = 0) {
  if (!is_wide_integer(integer) || depth > 4)
    return false;
  for (tree operand : address_operands(SSA_NAME_DEF_STMT(integer)))
    if (points_to_data(operand) || comes_from_pointer(operand, depth + 1))
      return true;
  return false;
}

// Where a function may come by another CPE's address, and where it may hand its own over.
struct LDMAddresses {
  std::set<unsigned> arrivals, followed; // the versions of SSA names
  std::vector<gimple *> stores;

  // An integer counts only if the function treats it as an address.
  void follow(tree integer) {
    if (!is_wide_integer(integer) || !followed.insert(SSA_NAME_VERSION(integer)).second)
      return;
    gimple *def = SSA_NAME_DEF_STMT(integer);
    if (SSA_NAME_IS_DEFAULT_DEF(integer) ? TREE_CODE(SSA_NAME_VAR(integer)) == PARM_DECL
                                         : is_gimple_call(def) || gimple_assign_load_p(def))
      arrivals.insert(SSA_NAME_VERSION(integer));
    for (tree operand : address_operands(def))
      follow(operand);
  }

  void compare(tree a, tree b) {
    if (comes_from_pointer(a) || comes_from_pointer(b))
      follow(a), follow(b);
  }

  // The host's libraries could not follow CPE 0's form, and their headers store pointers for them.
  static bool may_hand_over(gimple *store) {
    tree value = gimple_assign_rhs1(store), object = get_base_address(gimple_assign_lhs(store));
    bool shared = !DECL_P(object) || (VAR_P(object) && is_global_var(object) && !DECL_THREAD_LOCAL_P(object));
    return shared && !CONSTANT_CLASS_P(value) && is_gimple_val(value) && !in_system_header_at(gimple_location(store)) &&
           (points_to_data(value) || comes_from_pointer(value));
  }

  void read(gimple *stmt) {
    if (is_a<gcond *>(stmt))
      compare(gimple_cond_lhs(stmt), gimple_cond_rhs(stmt));
    if (!is_gimple_assign(stmt))
      return;
    tree result = gimple_assign_lhs(stmt);
    tree_code code = gimple_assign_rhs_code(stmt);
    if (gimple_store_p(stmt)) {
      if (may_hand_over(stmt))
        stores.push_back(stmt);
    } else if (gimple_assign_load_p(stmt)) {
      if (TREE_CODE(result) == SSA_NAME && points_to_data(result))
        arrivals.insert(SSA_NAME_VERSION(result));
    } else if (CONVERT_EXPR_CODE_P(code) && points_to_data(result)) {
      follow(gimple_assign_rhs1(stmt));
    } else if (code == MINUS_EXPR || TREE_CODE_CLASS(code) == tcc_comparison) {
      compare(gimple_assign_rhs1(stmt), gimple_assign_rhs2(stmt));
    }
  }
};

tree address_constant(uint64_t value) { return build_int_cstu(size_type_node, value); }

// Sets a name to a value, or to what mend makes of it if `above` is less than `bytes` above `start`.
void set_mended(Tracer &tracer, tree name, tree value, tree above, uint64_t start, uint64_t bytes, tree mend) {
  tree result = tracer.variable();
  tracer.assign(result, value);
  tree offset = tracer.word(fold_build2(MINUS_EXPR, size_type_node, above, address_constant(start)));
  tracer.when(LT_EXPR, offset, address_constant(bytes), [&] { tracer.assign(result, mend); });
  tracer.add(gimple_build_assign(name, NOP_EXPR, result));
}

void make_own(Tracer &tracer, tree name) {
  if (!name || SSA_NAME_OCCURS_IN_ABNORMAL_PHI(name) || has_zero_uses(name))
    return;
  tree own = copy_ssa_name(name);
  imm_use_iterator uses;
  use_operand_p use;
  gimple *user;
  FOR_EACH_IMM_USE_STMT(user, uses, name) {
    FOR_EACH_IMM_USE_ON_STMT(use, uses) SET_USE(use, own);
    update_stmt(user);
  }
  tree address = tracer.word(name);
  tree index = size_int(offsetof(struct swrun_self, ldm_tls) / sizeof(uint64_t));
  tree ldm = tracer.word(build4(ARRAY_REF, size_type_node, runtime_decl(self_decl), index, NULL_TREE, NULL_TREE));
  set_mended(tracer, own, address, fold_build2(BIT_XOR_EXPR, size_type_node, address, ldm), SWRUN_LDM_SLOT,
             SWRUN_LDM_BYTES - SWRUN_LDM_SLOT, build_call_expr(runtime_decl(own_address_decl), 1, address));
  if (SSA_NAME_IS_DEFAULT_DEF(name))
    tracer.place_on(single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(cfun)), UNKNOWN_LOCATION);
  else
    tracer.place_after(SSA_NAME_DEF_STMT(name));
}

void hand_over(Tracer &tracer, gimple *store) {
  tree place = unshare_expr(gimple_assign_lhs(store)), value = gimple_assign_rhs1(store);
  if (tree object = get_base_address(place); DECL_P(object))
    TREE_ADDRESSABLE(object) = true;
  tree common = make_ssa_name(TREE_TYPE(value)), address = tracer.word(value);
  set_mended(tracer, common, address, address, SWRUN_LDM_BASE, SWRUN_LDM_BYTES,
             build_call_expr(runtime_decl(common_address_decl), 2, address, tracer.word(build_fold_addr_expr(place))));
  tracer.place_before(store);
  gimple_assign_set_rhs1(store, common);
  update_stmt(store);
}

} // namespace

Edit plan_ldm_addresses(function *fn) {
  LDMAddresses found;
  basic_block bb;
  if (options.slave)
    FOR_EACH_BB_FN(bb, fn)
      for (gimple *stmt : statements_of(bb))
        found.read(stmt);
  return [found](Tracer &tracer) {
    for (unsigned version : found.arrivals)
      make_own(tracer, ssa_name(version));
    for (gimple *store : found.stores)
      if (gimple_bb(store))
        hand_over(tracer, store);
  };
}

} // namespace swrun::meter

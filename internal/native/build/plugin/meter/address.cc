// Takes memory references apart.
#include "meter.h"

namespace swrun::meter {
namespace {

// Private variables up to this size are taken to stay in the cache.
constexpr HOST_WIDE_INT largest_untraced_local = 256;

bool is_memory(tree operand) {
  return operand && !is_gimple_reg(operand) && (DECL_P(operand) || REFERENCE_CLASS_P(operand)) &&
         TREE_CODE(get_base_address(operand)) != SSA_NAME;
}

bool is_worth_tracing(tree object) {
  if (TREE_CODE(object) == MEM_REF)
    return true;
  if (is_private(object))
    return VAR_P(object) && !DECL_HARD_REGISTER(object) &&
           int_size_in_bytes(TREE_TYPE(object)) > largest_untraced_local;
  return VAR_P(object) ? !DECL_HARD_REGISTER(object) : TREE_CODE(object) == PARM_DECL;
}

// What modf, frexp and the like store through a pointer, unless that is to a local.
void add_second_results(gcall *call, std::vector<Reference> &references) {
  if (gimple_call_num_args(call) < 2)
    return;
  tree pointer = gimple_call_arg(call, gimple_call_num_args(call) - 1), type = TREE_TYPE(pointer);
  if (!POINTER_TYPE_P(type) || !is_gimple_reg_type(TREE_TYPE(type)) || VOID_TYPE_P(TREE_TYPE(type)) ||
      TREE_CODE(pointer) == INTEGER_CST)
    return;
  tree result = TREE_CODE(pointer) == ADDR_EXPR ? TREE_OPERAND(pointer, 0) : build_simple_mem_ref(pointer);
  if (tree object = get_base_address(result); !DECL_P(object) || is_global_var(object))
    references.push_back({result, true});
}

// Adds a term to an address, unless it does not move evenly through the loop.
bool add_term(Address &address, tree term, class loop *within) {
  if (within) {
    affine_iv iv;
    if (!simple_iv(within, within, term, &iv, true) || contains_abnormal_ssa_name_p(iv.base) ||
        contains_abnormal_ssa_name_p(iv.step))
      return false;
    address.step = size_binop(PLUS_EXPR, address.step, fold_convert(sizetype, iv.step));
    term = iv.base;
  }
  tree variable, constant;
  split_constant_offset(term, &variable, &constant);
  address.base = size_binop(PLUS_EXPR, address.base, fold_convert(sizetype, variable));
  address.offset += int_cst_value(constant);
  return true;
}

bool may_store_pointers(class loop *loop) {
  for (basic_block bb : blocks_of(loop))
    for (gimple *stmt : statements_of(bb))
      if (tree to = gimple_store_p(stmt) ? gimple_get_lhs(stmt) : NULL_TREE;
          to && (POINTER_TYPE_P(TREE_TYPE(to)) || AGGREGATE_TYPE_P(TREE_TYPE(to))))
        return true;
  return false;
}

// Unoptimised code loads its pointers again and again.
bool is_same_on_each_trip(tree pointer, class loop *loop) {
  if (TREE_CODE(pointer) != SSA_NAME || expr_invariant_in_loop_p(loop, pointer))
    return true;
  gimple *def = SSA_NAME_DEF_STMT(pointer);
  if (!POINTER_TYPE_P(TREE_TYPE(pointer)) || !gimple_assign_single_p(def) || gimple_has_volatile_ops(def))
    return false;
  ssa_op_iter operands;
  tree operand;
  FOR_EACH_SSA_TREE_OPERAND(operand, def, operands, SSA_OP_USE)
    if (!is_same_on_each_trip(operand, loop))
      return false;
  return !gimple_vuse(def) || !may_store_pointers(loop);
}

} // namespace

std::vector<Reference> references_of(gimple *stmt) {
  std::vector<Reference> references;
  if (!gimple_vuse(stmt) || gimple_clobber_p(stmt))
    return references;
  if (gimple_assign_single_p(stmt) && is_memory(gimple_assign_rhs1(stmt)))
    references.push_back({gimple_assign_rhs1(stmt), false});
  for (unsigned i = 0; is_gimple_call(stmt) && i < gimple_call_num_args(stmt); i++)
    if (is_memory(gimple_call_arg(stmt, i)))
      references.push_back({gimple_call_arg(stmt, i), false});
  if (gcall *call = dyn_cast<gcall *>(stmt); call && math_kind(call))
    add_second_results(call, references);
  if (is_memory(gimple_get_lhs(stmt)))
    references.push_back({gimple_get_lhs(stmt), true});
  return references;
}

// Whether no other core can reach it: a local whose address is never taken.
bool is_private(tree ref) {
  tree object = get_base_address(ref);
  return DECL_P(object) && !is_global_var(object) && !TREE_ADDRESSABLE(object);
}

// The pointer to which its subscripts are added, or null if it names a variable.
tree root_pointer(tree ref) {
  tree base = get_base_address(ref), pointer = TREE_CODE(base) == MEM_REF ? TREE_OPERAND(base, 0) : NULL_TREE;
  while (pointer && TREE_CODE(pointer) == SSA_NAME && is_gimple_assign(SSA_NAME_DEF_STMT(pointer)) &&
         gimple_assign_rhs_code(SSA_NAME_DEF_STMT(pointer)) == POINTER_PLUS_EXPR)
    pointer = gimple_assign_rhs1(SSA_NAME_DEF_STMT(pointer));
  return pointer;
}

// Whether all the trips of a loop reach it from the same pointer.
bool stays_in_one_object(tree ref, class loop *within) {
  tree pointer = root_pointer(ref);
  return within && (!pointer || (!integer_zerop(pointer) && is_same_on_each_trip(pointer, within)));
}

Address address_of(tree ref, class loop *within) {
  poly_int64 bits, position;
  tree index;
  machine_mode mode;
  int is_unsigned, reversed, is_volatile = 0;
  tree object = get_inner_reference(ref, &bits, &position, &index, &mode, &is_unsigned, &reversed, &is_volatile);

  Address address;
  address.offset = bits_to_bytes_round_down(position).to_constant();
  address.size = bits_to_bytes_round_up(position + bits).to_constant() - address.offset;
  address.indexed = index != NULL_TREE;
  if (!known_gt(bits, 0) || !(DECL_P(object) || TREE_CODE(object) == MEM_REF))
    return address;
  tree variable = get_base_address(ref); // sees through a cast of its address
  address.traced = is_worth_tracing(variable);
  if (address.traced && DECL_P(variable))
    mark_addressable(variable);
  tree pointer = DECL_P(object) ? build_fold_addr_expr(object) : TREE_OPERAND(object, 0);
  if (TREE_CODE(object) == MEM_REF)
    address.offset += mem_ref_offset(object).force_shwi().to_constant();
  if (TREE_CODE(pointer) == SSA_NAME && only_forms_addresses(SSA_NAME_DEF_STMT(pointer)))
    address.indexed = true;

  address.base = size_zero_node;
  address.step = within ? size_zero_node : NULL_TREE;
  if (add_term(address, pointer, within) && (!index || add_term(address, index, within)))
    return address;
  return address_of(ref, nullptr);
}

// Where an inner loop's first trip finds an address, as the loop around it sees that.
Address start_of(const Address &inner, class loop *within) {
  Address address = inner;
  address.base = address.step = size_zero_node;
  if (add_term(address, inner.base, within))
    return address;
  address = inner;
  address.step = NULL_TREE;
  return address;
}

// If `from` is a known number of trips short of `to`, in a loop where both move
// alike, gives that number; 0 if they coincide in every trip, or in none.
bool trips_apart(const Address &from, const Address &to, HOST_WIDE_INT *trips) {
  if (!from.step || !to.step || !operand_equal_p(from.step, to.step))
    return false;
  hash_map<tree, name_expansion *> *names = nullptr;
  aff_tree gap, start, step;
  tree_to_aff_combination_expand(size_binop(PLUS_EXPR, to.base, size_int(to.offset)), sizetype, &gap, &names);
  tree_to_aff_combination_expand(size_binop(PLUS_EXPR, from.base, size_int(from.offset)), sizetype, &start, &names);
  tree_to_aff_combination_expand(from.step, sizetype, &step, &names);
  free_affine_expand_cache(&names);
  aff_combination_scale(&start, -1);
  aff_combination_add(&gap, &start);
  poly_widest_int multiple;
  bool whole = aff_combination_constant_multiple_p(&gap, &step, &multiple);
  *trips = whole ? multiple.force_shwi().to_constant() : 0;
  return whole || gap.n == 0;
}

} // namespace swrun::meter

// Has CPE code compare what it has loaded with the unset pattern, where it comes
// to use it. A scalar that may be unset starts with that pattern too.
#include "checks.h"

namespace swrun::checks {
namespace {

// The type that is compared: the value's own, or that of its parts.
tree number_in(tree type) { return VECTOR_TYPE_P(type) || TREE_CODE(type) == COMPLEX_TYPE ? TREE_TYPE(type) : type; }

bool shows_pattern(tree type) {
  tree number = number_in(type);
  return (SCALAR_FLOAT_TYPE_P(number) || TREE_CODE(type) == INTEGER_TYPE) &&
         (TYPE_PRECISION(number) == 32 || TYPE_PRECISION(number) == 64);
}

// Correct data holds such a number once in four billion.
bool is_doubtful(tree value) { return INTEGRAL_TYPE_P(TREE_TYPE(value)) && TYPE_PRECISION(TREE_TYPE(value)) == 32; }

tree pattern_bits(tree number) {
  uint64_t word = SWRUN_UNSET_WORD;
  return TYPE_PRECISION(number) == 32 ? build_int_cstu(uint32_type_node, word)
                                      : build_int_cstu(uint64_type_node, word << 32 | word);
}

tree pattern(tree type) { return fold_build1(VIEW_CONVERT_EXPR, type, pattern_bits(type)); }

// The bits in which a value differs from the pattern. A vector with only one end unset is the edge of a tile.
tree difference(Tracer &tracer, tree value) {
  tree type = TREE_TYPE(value), number = number_in(type), bits = pattern_bits(number);
  auto of = [&](tree part) {
    tree raw = fold_build1(VIEW_CONVERT_EXPR, TREE_TYPE(bits), tracer.value(number, part));
    return fold_build2(BIT_XOR_EXPR, TREE_TYPE(bits), raw, bits);
  };
  if (!VECTOR_TYPE_P(type))
    return of(number == type ? value : build1(REALPART_EXPR, number, value));
  tree lane = TYPE_SIZE(number), last = size_binop(MINUS_EXPR, TYPE_SIZE(type), lane);
  tree low = of(build3(BIT_FIELD_REF, number, value, lane, bitsize_zero_node));
  return fold_build2(BIT_IOR_EXPR, TREE_TYPE(bits), low, of(build3(BIT_FIELD_REF, number, value, lane, last)));
}

// What a statement loads, if that could be unset. Fortran's 8-byte integers are mostly parts of array descriptors.
tree loaded_by(gimple *stmt) {
  if (!gimple_assign_load_p(stmt) || gimple_has_volatile_ops(stmt) || stmt_ends_bb_p(stmt))
    return NULL_TREE;
  tree ref = gimple_assign_rhs1(stmt), object = get_base_address(ref), value = gimple_assign_lhs(stmt);
  if (lang_GNU_Fortran() && INTEGRAL_TYPE_P(TREE_TYPE(value)) && !is_doubtful(value))
    return NULL_TREE;
  return TREE_CODE(object) == MEM_REF || (VAR_P(object) && !is_global_var(object)) ? ref : NULL_TREE;
}

// A value that may be unset, and what to call it.
struct Suspect {
  tree value;
  tree ref;      // that it was loaded from, if any
  tree variable; // whose first value it may be, if any
  std::string name;
  tree pointer = NULL_TREE; // from which a load that is merged into it counts
};

tree pointer_of(tree ref) { return ref ? meter::root_pointer(ref) : NULL_TREE; }

bool is_first_suspect(tree value, Suspect &suspect) {
  if (virtual_operand_p(value) || !shows_pattern(TREE_TYPE(value)) || SSA_NAME_OCCURS_IN_ABNORMAL_PHI(value))
    return false;
  if (tree variable = unset_variable(value)) {
    suspect = {value, NULL_TREE, variable, plain_name(DECL_NAME(variable))};
    return number_in(TREE_TYPE(value)) == TREE_TYPE(value) && !is_reported_early(variable);
  }
  tree ref = loaded_by(SSA_NAME_DEF_STMT(value));
  suspect = {value, ref, NULL_TREE, meter::variable_name(ref ? ref : value)};
  bool argument = SSA_NAME_IS_DEFAULT_DEF(value) && SSA_NAME_VAR(value) && TREE_CODE(SSA_NAME_VAR(value)) == PARM_DECL;
  return ref || (argument && FLOAT_TYPE_P(TREE_TYPE(value)));
}

// Loads, unset scalars, and whatever those are merged into. The scalars come first, for they have the better names.
std::vector<Suspect> find_suspects() {
  std::vector<Suspect> suspects;
  std::set<tree> seen;
  auto add_merges = [&](const Suspect &from) {
    for (std::vector<tree> pending = {from.value}; !pending.empty();) {
      tree value = pending.back();
      pending.pop_back();
      imm_use_iterator uses;
      use_operand_p use;
      FOR_EACH_IMM_USE_FAST(use, uses, value) {
        gimple *user = USE_STMT(use);
        bool merges = is_a<gphi *>(user);
        if (!merges && !gimple_assign_ssa_name_copy_p(user))
          continue;
        tree next = merges ? gimple_phi_result(user) : gimple_assign_lhs(user);
        if (SSA_NAME_OCCURS_IN_ABNORMAL_PHI(next) || !seen.insert(next).second)
          continue;
        pending.push_back(next);
        if (merges)
          suspects.push_back({next, NULL_TREE, from.variable, from.name, pointer_of(from.ref)});
      }
    }
  };
  for (bool scalars : {true, false}) {
    size_t i;
    tree value;
    FOR_EACH_SSA_NAME(i, value, cfun)
      if (Suspect suspect; is_first_suspect(value, suspect) && bool(suspect.variable) == scalars) {
        suspects.push_back(suspect);
        if (scalars || !is_doubtful(value))
          add_merges(suspect);
      }
  }
  return suspects;
}

bool precedes(gimple *a, gimple *b) {
  return gimple_bb(a) == gimple_bb(b) ? gimple_uid(a) < gimple_uid(b)
                                      : dominated_by_p(CDI_DOMINATORS, gimple_bb(b), gimple_bb(a));
}

bool is_known_at(tree pointer, gimple *stmt) {
  return TREE_CODE(pointer) != SSA_NAME ||
         (!SSA_NAME_OCCURS_IN_ABNORMAL_PHI(pointer) &&
          (SSA_NAME_IS_DEFAULT_DEF(pointer) || precedes(SSA_NAME_DEF_STMT(pointer), stmt)));
}

void replace(gimple *stmt, tree value, tree with) {
  ssa_op_iter operands;
  use_operand_p use;
  FOR_EACH_SSA_USE_OPERAND(use, stmt, operands, SSA_OP_USE)
    if (USE_FROM_PTR(use) == value)
      SET_USE(use, with);
  update_stmt(stmt);
}

// The address tells the simulator whose value it is. A variable in registers has none.
tree address_in(tree ref) {
  tree object = ref ? get_base_address(ref) : NULL_TREE;
  if (!object || (DECL_P(object) && !TREE_ADDRESSABLE(object) && !AGGREGATE_TYPE_P(TREE_TYPE(object))))
    return size_zero_node;
  meter::Address address = meter::address_of(ref, nullptr);
  if (!address.base || (DECL_P(object) && DECL_HARD_REGISTER(object)))
    return size_zero_node;
  return size_binop(PLUS_EXPR, address.base, size_int(address.offset));
}

// An unset real is taken as zero from there on, so that one mistake is not found again in all that it spreads to.
void plan_check(Plan &plan, const Suspect &suspect, Use use, std::vector<gimple *> later) {
  location_t where = meter::location_of(use.computes);
  location_t declared = suspect.variable ? DECL_SOURCE_LOCATION(suspect.variable) : UNKNOWN_LOCATION;
  Json description =
      describe("unset-read", where, suspect.name).list("origin", {describe_origin(suspect.name, declared, where)});
  tree value = suspect.value, address = address_in(suspect.ref), type = TREE_TYPE(value);
  if (tree pointer = suspect.pointer; pointer && is_known_at(pointer, use.proves))
    address = pointer;
  bool certain = unset_variable(value), doubtful = suspect.ref && is_doubtful(value);
  plan.edits.push_back([=](Tracer &tracer) {
    tree mended = SCALAR_FLOAT_TYPE_P(type) ? tracer.variable(type) : NULL_TREE;
    if (mended)
      tracer.assign(mended, value);
    if (tree object = suspect.ref ? get_base_address(suspect.ref) : NULL_TREE; object && !integer_zerop(address))
      mark_addressable(object);
    tree differs = certain ? size_zero_node : difference(tracer, value);
    tracer.when(EQ_EXPR, tracer.value(TREE_TYPE(differs), differs), build_zero_cst(TREE_TYPE(differs)), [&] {
      call(tracer, unset_use, description, address, size_int(doubtful));
      if (mended)
        tracer.assign(mended, build_zero_cst(type));
    });
    tree result = mended ? make_ssa_name(type) : NULL_TREE;
    if (mended)
      tracer.add(gimple_build_assign(result, mended));
    tracer.place_before(use.proves);
    for (size_t i = 0; mended && i < later.size(); i++)
      replace(later[i], value, result);
  });
}

// One check serves all the uses that can only come after it.
void plan_checks_of(Plan &plan, const Suspect &suspect) {
  std::vector<Use> uses = uses_of(suspect.value, Code::optimised);
  std::set<gimple *> checked;
  for (Use use : uses) {
    auto covers = [&](Use other) { return other.proves != use.proves && precedes(other.proves, use.proves); };
    if (std::any_of(uses.begin(), uses.end(), covers) || !checked.insert(use.proves).second)
      continue;
    std::vector<gimple *> later;
    for (Use other : uses)
      if (other.proves == use.proves || precedes(use.proves, other.proves))
        later.push_back(other.proves);
    plan_check(plan, suspect, use, later);
  }
}

// Gives the pattern to whatever is copied from a scalar before it is set.
void plan_first_value(Plan &plan, tree unset) {
  plan.edits.push_back([=](Tracer &) {
    gimple *user;
    imm_use_iterator users;
    use_operand_p use;
    FOR_EACH_IMM_USE_STMT(user, users, unset) {
      bool copies = gimple_assign_single_p(user) && gimple_assign_rhs1(user) == unset;
      if (!copies && !is_a<gphi *>(user) && !is_gimple_call(user))
        continue;
      FOR_EACH_IMM_USE_ON_STMT(use, users) SET_USE(use, pattern(TREE_TYPE(unset)));
      if (copies)
        gimple_assign_set_rhs_code(user, TREE_CODE(gimple_assign_rhs1(user)));
      update_stmt(user);
    }
  });
}

} // namespace

void plan_unset(Plan &plan) {
  renumber_gimple_stmt_uids(cfun);
  std::vector<Suspect> suspects = find_suspects();
  for (const Suspect &suspect : suspects)
    plan_checks_of(plan, suspect);
  for (const Suspect &suspect : suspects)
    if (unset_variable(suspect.value))
      plan_first_value(plan, suspect.value);
}

} // namespace swrun::checks

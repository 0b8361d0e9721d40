// Checks accesses to the variables that the compiler can tell: they lie side by
// side, so an address alone does not say which was meant. The simulator checks the rest.
#include "checks.h"

namespace swrun::checks {
namespace {

constexpr int longest_chain = 8;

// A place in an object of known size.
struct Place {
  tree offset = size_zero_node, bytes = NULL_TREE;
  tree variable = NULL_TREE; // none for an array whose size is not constant

  void move(tree by) { offset = size_binop(PLUS_EXPR, offset, fold_convert(sizetype, by)); }
};

// Another file may make a COMMON block larger, and "extern double a[1]" says nothing.
bool has_sure_size(tree variable) {
  if (!VAR_P(variable) || !DECL_NAME(variable) || DECL_HAS_VALUE_EXPR_P(variable) || !DECL_SIZE_UNIT(variable) ||
      !tree_fits_uhwi_p(DECL_SIZE_UNIT(variable)))
    return false;
  tree type = TREE_TYPE(variable);
  if (!AGGREGATE_TYPE_P(type) || DECL_COMMON(variable) || DECL_VIRTUAL_P(variable))
    return false;
  return !DECL_EXTERNAL(variable) ||
         (TREE_CODE(type) == ARRAY_TYPE && int_size_in_bytes(type) > int_size_in_bytes(TREE_TYPE(type)));
}

bool enter_variable(Place &place, tree variable) {
  if (!has_sure_size(variable))
    return false;
  place.variable = variable;
  place.bytes = DECL_SIZE_UNIT(variable);
  return true;
}

// A construct finds the arrays that it shares through the fields of a record, each with its array's name and line.
using Identity = std::tuple<location_t, std::string, HOST_WIDE_INT>;
std::set<Identity> clause_arrays;

Identity identity_of(tree decl, tree array_type) {
  return {DECL_SOURCE_LOCATION(decl), plain_name(DECL_NAME(decl)), int_size_in_bytes(array_type)};
}

bool enter_shared_array(Place &place, tree ref) {
  if (TREE_CODE(ref) != COMPONENT_REF || !POINTER_TYPE_P(TREE_TYPE(ref)))
    return false;
  tree field = TREE_OPERAND(ref, 1), type = TREE_TYPE(TREE_TYPE(ref)), record = TYPE_IDENTIFIER(DECL_CONTEXT(field));
  if (!record || !startswith(IDENTIFIER_POINTER(record), ".omp_data_") || TREE_CODE(type) != ARRAY_TYPE ||
      !clause_arrays.count(identity_of(field, type)))
    return false;
  place.variable = field;
  place.bytes = TYPE_SIZE_UNIT(type);
  return true;
}

bool follow_pointer(Place &place, tree pointer, int depth);

bool follow_reference(Place &place, tree ref, int depth) {
  poly_int64 bits, position;
  tree index;
  machine_mode mode;
  int is_unsigned, reversed, is_volatile = 0;
  tree object = get_inner_reference(ref, &bits, &position, &index, &mode, &is_unsigned, &reversed, &is_volatile);
  place.move(size_int(bits_to_bytes_round_down(position).to_constant()));
  if (index)
    place.move(index);
  if (TREE_CODE(object) != MEM_REF)
    return enter_variable(place, object);
  place.move(size_int(mem_ref_offset(object).force_shwi().to_constant()));
  return follow_pointer(place, TREE_OPERAND(object, 0), depth + 1);
}

bool follow_pointer(Place &place, tree pointer, int depth) {
  if (TREE_CODE(pointer) == ADDR_EXPR)
    return follow_reference(place, TREE_OPERAND(pointer, 0), depth);
  if (TREE_CODE(pointer) != SSA_NAME || depth > longest_chain)
    return false;
  gimple *def = SSA_NAME_DEF_STMT(pointer);
  if (gimple_alloca_call_p(def)) {
    place.bytes = fold_convert(sizetype, gimple_call_arg(def, 0));
    return true;
  }
  if (!is_gimple_assign(def))
    return false;
  if (gimple_assign_load_p(def))
    return enter_shared_array(place, gimple_assign_rhs1(def));
  if (gimple_assign_rhs_code(def) == POINTER_PLUS_EXPR)
    place.move(gimple_assign_rhs2(def));
  else if (!gimple_assign_single_p(def))
    return false;
  return follow_pointer(place, gimple_assign_rhs1(def), depth + 1);
}

struct Check {
  Place place;
  tree size;
  gimple *stmt;
  std::string name;
  bool write;
};

Json describe_check(const char *kind, const Check &check) {
  tree variable = check.place.variable;
  std::string object = variable ? plain_name(DECL_NAME(variable)) : check.name;
  location_t declared = variable ? DECL_SOURCE_LOCATION(variable) : UNKNOWN_LOCATION;
  return describe(kind, meter::location_of(check.stmt), check.name)
      .flag("write", check.write)
      .list("origin", {describe_origin(object, declared, UNKNOWN_LOCATION)});
}

// An access, and the offset of it that is furthest out.
struct Probe {
  Check check;
  tree offset;
  Json description = describe_check("out-of-bounds", check);
};

// One branch serves them all, for each costs time to compile. The glue tells which has failed.
// It is given the offset of an access's first byte if that is before the start, and otherwise of its last.
void compare(Tracer &tracer, const std::vector<Probe> &probes, tree zero) {
  tree failed = boolean_false_node;
  std::vector<tree> offsets;
  for (const Probe &probe : probes) {
    tree offset = offsets.emplace_back(tracer.value(sizetype, probe.offset));
    tree beyond = fold_build2(MAX_EXPR, sizetype, offset, size_binop(PLUS_EXPR, offset, probe.check.size));
    tree outside =
        fold_build2(GT_EXPR, boolean_type_node, beyond, size_binop(PLUS_EXPR, probe.check.place.bytes, zero));
    failed = tracer.value(boolean_type_node, fold_build2(BIT_IOR_EXPR, boolean_type_node, failed, outside));
  }
  tracer.when(NE_EXPR, failed, boolean_false_node, [&] {
    for (size_t i = 0; i < probes.size(); i++) {
      const Check &check = probes[i].check;
      tree onward = fold_build2(LE_EXPR, boolean_type_node, offsets[i], size_int(HOST_WIDE_INT_MAX));
      tree rest =
          size_binop(MULT_EXPR, fold_convert(sizetype, onward), size_binop(MINUS_EXPR, check.size, size_one_node));
      call(tracer, if_outside, probes[i].description, size_binop(PLUS_EXPR, offsets[i], rest), check.place.bytes);
    }
  });
}

// GCC takes it that no loop leaves its array, and would drop a comparison that it can see through.
tree hidden_zero(Tracer &tracer) {
  tree cursor = fold_convert(sizetype, tracer.cursor());
  return tracer.value(sizetype, fold_build2(RSHIFT_EXPR, sizetype, cursor, size_int(TYPE_PRECISION(sizetype) - 1)));
}

bool is_inside(tree offset, const Check &check) {
  return tree_fits_uhwi_p(offset) && tree_fits_uhwi_p(check.size) && tree_fits_uhwi_p(check.place.bytes) &&
         tree_to_uhwi(offset) <= tree_to_uhwi(check.place.bytes) &&
         tree_to_uhwi(check.size) <= tree_to_uhwi(check.place.bytes) - tree_to_uhwi(offset);
}

using Streams = std::map<int, std::vector<Probe>>; // by the number of their loop

// A stream is checked at its two ends, once its loop is over.
// In unoptimised code that would hide its index from a debugger.
bool add_stream(Streams &streams, const Check &check) {
  basic_block bb = gimple_bb(check.stmt);
  class loop *loop = bb->loop_father;
  edge exit = optimize && loop_outer(loop) ? single_exit(loop) : nullptr;
  affine_iv iv;
  if (!exit || (exit->flags & EDGE_COMPLEX) || TREE_CODE(check.size) != INTEGER_CST ||
      !dominated_by_p(CDI_DOMINATORS, exit->src, bb) || !dominated_by_p(CDI_DOMINATORS, loop->latch, bb) ||
      !expr_invariant_in_loop_p(loop, check.place.bytes) || !simple_iv(loop, loop, check.place.offset, &iv, true) ||
      contains_abnormal_ssa_name_p(iv.base))
    return false;
  tree first = fold_convert(sizetype, iv.base), last = check.place.offset;
  streams[loop->num].push_back({check, is_inside(first, check) ? last : fold_build2(MAX_EXPR, sizetype, first, last)});
  return true;
}

void plan_bound(Plan &plan, Streams &streams, const Check &check) {
  tree offset = check.place.offset;
  if (is_inside(offset, check) || contains_abnormal_ssa_name_p(offset) || add_stream(streams, check))
    return;
  if (TREE_CODE(check.size) != INTEGER_CST) // no bytes may be moved from anywhere
    offset = size_binop(MULT_EXPR, offset, fold_build2(MIN_EXPR, sizetype, check.size, size_one_node));
  plan.edits.push_back([probe = Probe{check, offset}](Tracer &tracer) {
    compare(tracer, {probe}, size_zero_node);
    tracer.place_before(probe.check.stmt);
  });
}

// The warning stands before the loops around the access, where it costs nothing.
void plan_alignment(Plan &plan, const Check &check, HOST_WIDE_INT needed) {
  if (!check.place.variable || declared_alignment(check.place.variable) >= needed)
    return;
  class loop *loop = gimple_bb(check.stmt)->loop_father;
  basic_block before = loop_outer(loop) ? loop_preheader_edge(superloop_at_depth(loop, 1))->src : nullptr;
  plan.edits.push_back([=, description = describe_check("unaligned-vector", check)](Tracer &tracer) {
    call(tracer, mistake, description, size_zero_node, size_int(needed));
    before ? tracer.place_at_end(before) : tracer.place_before(check.stmt);
  });
}

std::vector<Check> checks_of_routine(gcall *call) {
  std::vector<Check> checks;
  std::string callee = meter::callee_of(call);
  if (!meter::is_among("memcpy mempcpy memmove memset", callee) || gimple_call_num_args(call) < 3)
    return checks;
  for (unsigned i = 0; i < (callee == "memset" ? 1 : 2); i++)
    if (Place place; follow_pointer(place, gimple_call_arg(call, i), 0))
      checks.push_back({place, fold_convert(sizetype, gimple_call_arg(call, 2)), call,
                        meter::variable_name(gimple_call_arg(call, i)), i == 0});
  return checks;
}

// A load needs no check of its own just before or after another access to the same bytes.
void add(std::vector<Check> &checks, const Check &check) {
  constexpr size_t nearby = 32;
  for (size_t i = checks.size() - std::min(checks.size(), nearby); i < checks.size(); i++) {
    Check &other = checks[i];
    if (other.place.variable != check.place.variable || !operand_equal_p(other.place.offset, check.place.offset) ||
        !operand_equal_p(other.size, check.size) || !operand_equal_p(other.place.bytes, check.place.bytes))
      continue;
    if (check.write && !other.write)
      other = check;
    return;
  }
  checks.push_back(check);
}

} // namespace

void note_clause_variable(tree variable) {
  if (has_sure_size(variable))
    clause_arrays.insert(identity_of(variable, TREE_TYPE(variable)));
}

void plan_bounds(Plan &plan) {
  Streams streams;
  basic_block bb;
  FOR_EACH_BB_FN(bb, cfun) {
    std::vector<Check> checks;
    for (gimple *stmt : meter::statements_of(bb)) {
      if (gcall *call = dyn_cast<gcall *>(stmt))
        for (const Check &check : checks_of_routine(call))
          add(checks, check);
      for (auto [ref, write] : meter::references_of(stmt)) {
        Place place;
        HOST_WIDE_INT size = int_size_in_bytes(TREE_TYPE(ref));
        if (size <= 0 || contains_bitfld_component_ref_p(ref) || !follow_reference(place, ref, 0))
          continue;
        Check check = {place, size_int(size), stmt, meter::variable_name(ref), write};
        add(checks, check);
        if (meter::vector_in(TREE_TYPE(ref)) && meter::alignment_needed(ref) == size)
          plan_alignment(plan, check, size);
      }
    }
    for (const Check &check : checks)
      plan_bound(plan, streams, check);
  }
  for (const auto &stream : streams)
    plan.edits.push_back([probes = stream.second, exit = single_exit(get_loop(cfun, stream.first))](Tracer &tracer) {
      compare(tracer, probes, hidden_zero(tracer));
      tracer.place_on(exit, gimple_location(probes[0].check.stmt));
    });
}

} // namespace swrun::checks

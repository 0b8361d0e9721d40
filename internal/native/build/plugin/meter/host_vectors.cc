// Fits the chip's vectors to the host, once they have been metered. GCC would keep
// any vector wider than 16 bytes on the stack; cut in pieces, it stays in registers.
#include "meter.h"

namespace swrun::meter {
namespace {

constexpr int piece_bytes = 16;

int pieces_in(tree value) {
  tree type = TREE_TYPE(value);
  return VECTOR_TYPE_P(type) && TYPE_PRECISION(TREE_TYPE(type)) >= 32 ? int_size_in_bytes(type) / piece_bytes : 0;
}

tree piece_type(tree value) {
  tree lane = TREE_TYPE(TREE_TYPE(value));
  return build_vector_type(lane, piece_bytes / int_size_in_bytes(lane));
}

tree piece_of(tree value, int n) {
  constexpr int bits = piece_bytes * BITS_PER_UNIT;
  return build3(BIT_FIELD_REF, piece_type(value), unshare_expr(value), bitsize_int(bits), bitsize_int(n * bits));
}

tree read_piece(Tracer &tracer, tree value, int n) {
  return pieces_in(value) == 1 ? value : tracer.value(piece_type(value), fold(piece_of(value, n)));
}

gimple *join_pieces(tree whole, const std::vector<tree> &pieces) {
  vec<constructor_elt, va_gc> *elements = nullptr;
  for (tree piece : pieces)
    CONSTRUCTOR_APPEND_ELT(elements, NULL_TREE, piece);
  return gimple_build_assign(whole, pieces.size() == 1 ? pieces[0] : build_constructor(TREE_TYPE(whole), elements));
}

void split_phi(Tracer &tracer, gphi *phi) {
  tree whole = gimple_phi_result(phi);
  basic_block bb = gimple_bb(phi);
  std::vector<tree> pieces;
  for (int n = 0; n < pieces_in(whole); n++) {
    gphi *part = create_phi_node(pieces.emplace_back(make_ssa_name(piece_type(whole))), bb);
    for (edge e : bb->preds) {
      add_phi_arg(part, read_piece(tracer, PHI_ARG_DEF_FROM_EDGE(phi, e), n), e, UNKNOWN_LOCATION);
      tracer.place_on(e, UNKNOWN_LOCATION);
    }
  }
  gimple_stmt_iterator old = gsi_for_stmt(phi), start = gsi_after_labels(bb);
  remove_phi_node(&old, false);
  gsi_insert_before(&start, join_pieces(whole, pieces), GSI_SAME_STMT);
}

void replace(Tracer &tracer, gimple *stmt, const std::vector<tree> &pieces) {
  tracer.place_before(stmt);
  gimple_stmt_iterator at = gsi_for_stmt(stmt);
  gsi_replace(&at, join_pieces(gimple_get_lhs(stmt), pieces), false);
}

void split_lanes(Tracer &tracer, gimple *stmt) {
  tree lanes = gimple_assign_rhs1(stmt), type = piece_type(lanes);
  unsigned per_piece = TYPE_VECTOR_SUBPARTS(type).to_constant();
  if (CONSTRUCTOR_NELTS(lanes) != pieces_in(lanes) * per_piece)
    return;
  std::vector<tree> pieces;
  for (unsigned first = 0; first < CONSTRUCTOR_NELTS(lanes); first += per_piece) {
    vec<constructor_elt, va_gc> *some = nullptr;
    for (unsigned i = first; i < first + per_piece; i++)
      CONSTRUCTOR_APPEND_ELT(some, NULL_TREE, CONSTRUCTOR_ELT(lanes, i)->value);
    tracer.add(gimple_build_assign(pieces.emplace_back(make_ssa_name(type)), build_constructor(type, some)));
  }
  replace(tracer, stmt, pieces);
}

void drop_parentheses(gimple *stmt) {
  gimple_stmt_iterator at = gsi_for_stmt(stmt);
  gimple_assign_set_rhs_from_tree(&at, gimple_assign_rhs1(stmt));
  update_stmt(gsi_stmt(at));
}

void remove_statement(gimple *stmt) {
  gimple_stmt_iterator at = gsi_for_stmt(stmt);
  unlink_stmt_vdef(stmt);
  gsi_remove(&at, true);
  release_defs(stmt);
}

void split_store(Tracer &tracer, gimple *store) {
  tree value = gimple_assign_rhs1(store);
  for (int n = 0; n < pieces_in(value); n++)
    tracer.add(gimple_build_assign(piece_of(gimple_assign_lhs(store), n), read_piece(tracer, value, n)));
  tracer.place_before(store);
  remove_statement(store);
}

tree asm_operand(const char *constraint, tree value) {
  return build_tree_list(build_tree_list(NULL_TREE, build_string(strlen(constraint) + 1, constraint)), value);
}

// Gives a * b + c if the host has the instruction, and otherwise c.
tree fuse_if_able(Tracer &tracer, tree able, tree a, tree b, tree c) {
  const char *vector = processor::vector_register;
  tree sum = make_ssa_name(TREE_TYPE(a));
  vec<tree, va_gc> *outputs = nullptr, *inputs = nullptr;
  vec_safe_push(outputs, asm_operand((std::string("=") + vector).c_str(), sum));
  for (auto [constraint, value] : {std::pair{"r", able}, {vector, a}, {vector, b}, {"0", c}})
    vec_safe_push(inputs, asm_operand(constraint, value));
  std::string text = processor::multiply_add(has_doubles(a));
  gasm *code = gimple_build_asm_vec(text.c_str(), inputs, outputs, nullptr, nullptr);
  SSA_NAME_DEF_STMT(sum) = code;
  tracer.add(code);
  return sum;
}

// Multiply-add is too common to leave as a call. The glue does it for a host that cannot.
void inline_multiply_add(Tracer &tracer, gimple *call) {
  tree whole = gimple_call_lhs(call), type = piece_type(whole),
       able = tracer.value(integer_type_node, runtime_decl(has_fma_decl));
  std::vector<tree> a, b, sums;
  for (int n = 0; n < pieces_in(whole); n++) {
    a.push_back(read_piece(tracer, gimple_call_arg(call, 0), n));
    b.push_back(read_piece(tracer, gimple_call_arg(call, 1), n));
    tracer.assign(sums.emplace_back(tracer.variable(type)), read_piece(tracer, gimple_call_arg(call, 2), n));
  }
  tracer.when(EQ_EXPR, able, integer_zero_node, [&] {
    for (size_t n = 0; n < sums.size(); n++)
      tracer.assign(sums[n], build_call_expr(runtime_decl(has_doubles(whole) ? fma_doubles_decl : fma_floats_decl), 3,
                                             a[n], b[n], sums[n]));
  });
  for (size_t n = 0; n < sums.size(); n++)
    sums[n] = fuse_if_able(tracer, able, a[n], b[n], sums[n]);
  replace(tracer, call, sums);
}

// Whether a misaligned vector traps is for the simulated core to say, not the host.
void tolerate_misalignment(tree ref) {
  tree base = ref;
  while (handled_component_p(base))
    base = TREE_OPERAND(base, 0);
  if (TREE_CODE(base) == MEM_REF && vector_in(TREE_TYPE(ref)))
    TREE_TYPE(base) = build_aligned_type(TREE_TYPE(base), BITS_PER_UNIT);
}

void fit_statement(Tracer &tracer, gimple *stmt) {
  if (assembly::marker_of(stmt))
    return remove_statement(stmt);
  if (gimple_call_internal_p(stmt, IFN_FMA)) // of assembly
    return gimple_call_lhs(stmt) ? inline_multiply_add(tracer, stmt) : remove_statement(stmt);
  for (Reference reference : references_of(stmt))
    tolerate_misalignment(reference.ref);
  tree result = gimple_get_lhs(stmt);
  if (is_gimple_assign(stmt) && gimple_assign_rhs_code(stmt) == PAREN_EXPR && VECTOR_TYPE_P(TREE_TYPE(result)))
    return drop_parentheses(stmt);
  if (!optimize || !result || !pieces_in(result) || stmt_ends_bb_p(stmt) || gimple_has_volatile_ops(stmt))
    return;
  if (is_multiply_add(stmt) && TREE_CODE(result) == SSA_NAME)
    inline_multiply_add(tracer, stmt);
  else if (pieces_in(result) > 1 && builds_vector(stmt))
    split_lanes(tracer, stmt);
  else if (pieces_in(result) > 1 && gimple_assign_single_p(stmt) && gimple_store_p(stmt) &&
           is_gimple_val(gimple_assign_rhs1(stmt)))
    split_store(tracer, stmt);
}

} // namespace

// GCC would store a new wide vector lane by lane, long before it is metered.
// It does not look inside parentheses.
void keep_vectors_whole(function *fn) {
  basic_block bb;
  FOR_EACH_BB_FN(bb, fn)
    for (gimple *stmt : statements_of(bb)) {
      if (!builds_vector(stmt) || !VECTOR_TYPE_P(TREE_TYPE(gimple_get_lhs(stmt))))
        continue;
      tree whole = gimple_get_lhs(stmt), inner = make_ssa_name(TREE_TYPE(whole));
      gimple_assign_set_lhs(stmt, inner);
      gimple_stmt_iterator at = gsi_for_stmt(stmt);
      gsi_insert_after(&at, gimple_build_assign(whole, PAREN_EXPR, inner), GSI_SAME_STMT);
    }
}

void fit_vectors_to_host(function *fn) {
  Tracer tracer;
  basic_block bb;
  FOR_EACH_BB_FN(bb, fn) {
    std::vector<gphi *> wide;
    for (gphi_iterator at = gsi_start_phis(bb); !gsi_end_p(at); gsi_next(&at))
      if (optimize && pieces_in(gimple_phi_result(at.phi())) > 1 && !bb_has_abnormal_pred(bb) && !bb_has_eh_pred(bb))
        wide.push_back(at.phi());
    for (gphi *phi : wide)
      split_phi(tracer, phi);
    for (gimple *stmt : statements_of(bb))
      fit_statement(tracer, stmt);
  }
  tracer.finish();
}

} // namespace swrun::meter

// Decides which loops the chip's compiler would run on vectors. The host's own
// vectoriser is off, so nothing here depends on the host's vector unit.
#include "meter.h"

namespace swrun::meter {
namespace {

// An `omp simd` loop is known by this safe length, which outlives inlining.
constexpr int simd_mark = 0x51d0;
constexpr int widest_vector = 8;
constexpr size_t most_overlap_tests = 10; // GCC's vect-max-version-for-alias-checks

// With the vectoriser off, lowering adds a safelen(1) that has no place in the source.
tree mark_if_simd(gimple_stmt_iterator *at, bool *, walk_stmt_info *) {
  gomp_for *loop = dyn_cast<gomp_for *>(gsi_stmt(*at));
  if (!loop || gimple_omp_for_kind(loop) != GF_OMP_FOR_KIND_SIMD)
    return NULL_TREE;
  for (tree clause = gimple_omp_for_clauses(loop); clause; clause = OMP_CLAUSE_CHAIN(clause))
    if (OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_SAFELEN && OMP_CLAUSE_LOCATION(clause) != UNKNOWN_LOCATION &&
        compare_tree_int(OMP_CLAUSE_SAFELEN_EXPR(clause), widest_vector) < 0)
      return NULL_TREE;
  tree mark = build_omp_clause(UNKNOWN_LOCATION, OMP_CLAUSE_SAFELEN);
  OMP_CLAUSE_SAFELEN_EXPR(mark) = build_int_cst(integer_type_node, simd_mark);
  OMP_CLAUSE_CHAIN(mark) = gimple_omp_for_clauses(loop);
  gimple_omp_for_set_clauses(loop, mark);
  return NULL_TREE;
}

// The vendor's compiler is GCC 7, which vectorises at -O3 or when asked.
bool vectoriser_is_on() {
  bool on = optimize >= 3;
  for (unsigned i = 0; i < save_decoded_options_count; i++)
    if (save_decoded_options[i].opt_index == OPT_ftree_vectorize)
      on = save_decoded_options[i].value;
  return on;
}

bool has_vector_form(const Op &op) {
  for (const char *scalar_only : {"loop", "call", "exp", "log", "pow", "trig", "intdiv"})
    if (!strcmp(op.kind, scalar_only))
      return false;
  return op.origin == Origin::compiled && op.lanes == 0 && (op.uniform || strcmp(op.kind, "intmul"));
}

// Whether a variable only gathers a sum, product, extreme or mask, in an order that may change.
bool is_reduction(class loop *loop, gphi *phi) {
  tree value = gimple_phi_result(phi), last = PHI_ARG_DEF_FROM_EDGE(phi, loop_latch_edge(loop));
  if (FLOAT_TYPE_P(TREE_TYPE(value)) && !flag_associative_math)
    return false;
  tree_code operation = ERROR_MARK;
  while (value != last) {
    use_operand_p use;
    gimple *user;
    if (!single_imm_use(value, &use, &user) || !is_gimple_assign(user) || gimple_vuse(user))
      return false;
    value = gimple_assign_lhs(user);
    tree_code code = gimple_assign_rhs_code(user) == MINUS_EXPR ? PLUS_EXPR : gimple_assign_rhs_code(user);
    if (CONVERT_EXPR_CODE_P(code))
      continue;
    if (!associative_tree_code(code) || (operation != ERROR_MARK && code != operation))
      return false;
    operation = code;
  }
  return operation != ERROR_MARK;
}

bool carries_only_reductions(class loop *loop) {
  for (gphi_iterator at = gsi_start_phis(loop->header); !gsi_end_p(at); gsi_next(&at)) {
    tree value = gimple_phi_result(at.phi());
    affine_iv iv;
    if (!virtual_operand_p(value) && !simple_iv(loop, loop, value, &iv, true) && !is_reduction(loop, at.phi()))
      return false;
  }
  return true;
}

// Whether trips may overlap. Where only a test at run time could tell, GCC
// would add a few such tests, and they are taken to pass.
bool trips_are_independent(const Body &body) {
  std::set<std::pair<int, int>> tests;
  for (const Access &later : body.accesses) {
    if (!later.address.step || (later.write && integer_zerop(later.address.step)))
      return false;
    for (const Access &earlier : body.accesses) {
      if (&earlier == &later)
        break;
      HOST_WIDE_INT trips;
      if (!earlier.write && !later.write)
        continue;
      if (!trips_apart(earlier.address, later.address, &trips)) {
        if (refs_may_alias_p(earlier.ref, later.ref))
          tests.insert(std::minmax(earlier.operand, later.operand));
      } else if (trips > 0 && trips < widest_vector) {
        return false;
      }
    }
  }
  return body.loop->safelen >= widest_vector || tests.size() <= most_overlap_tests;
}

// Without masks, an arm can only be computed for all lanes if it cannot trap.
bool arms_can_be_merged(const Body &body) {
  for (basic_block bb : blocks_of(body.loop))
    for (gimple *stmt : statements_of(bb))
      if (!dominated_by_p(CDI_DOMINATORS, body.loop->latch, bb) && (gimple_vdef(stmt) || gimple_could_trap_p(stmt)))
        return false;
  return true;
}

} // namespace

void mark_simd_loops(gimple_seq body) {
  walk_stmt_info info{};
  walk_gimple_seq(body, mark_if_simd, nullptr, &info);
}

bool runs_on_vectors(const Body &body) {
  class loop *loop = body.loop;
  bool simd = loop->safelen == simd_mark;
  tree_niter_desc count;
  if (options.vendor && !options.simd) // without -msimd the vendor's compilers use no vector instruction
    return false;
  if (!optimize || optimize_debug || !(simd || vectoriser_is_on()) ||
      !std::all_of(body.ops.begin(), body.ops.end(), has_vector_form) || !single_exit(loop) ||
      !number_of_iterations_exit(loop, single_exit(loop), &count, false))
    return false;
  return simd || (carries_only_reductions(loop) && arms_can_be_merged(body) && trips_are_independent(body));
}

} // namespace swrun::meter

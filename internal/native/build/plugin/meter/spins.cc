// Watches the loops that may wait for others without being plain polls: they
// test locks or messages, sleep, or work between their looks. Each trip digests
// all of its own that can steer the next. While the digest stays the same, only
// another core or rank can end the loop, and the simulator is told so.
#include "hazards.h"

namespace swrun::meter {
namespace {

constexpr int trips_per_round = 64; // spin.Round in internal/model/spin; a power of two

// What a statement is to a spin. The first four are mirrored in process/spin.go.
enum Effect : unsigned {
  looks_at_words = 1,
  looks_at_locks = 2,
  looks_at_messages = 4,
  transfers = 8,
  pauses = 16,
  acts = 32, // it may do anything, so its trip has changed something
  computes = 0,
};

// What a call does, for each function of this file that changes nothing but its own locals.
std::map<unsigned, unsigned> looking_functions; // by DECL_UID

const unsigned *looks_of(gimple *stmt) {
  tree callee = is_gimple_call(stmt) ? gimple_call_fndecl(stmt) : NULL_TREE;
  auto found = callee ? looking_functions.find(DECL_UID(DECL_ORIGIN(callee))) : looking_functions.end();
  return found == looking_functions.end() ? nullptr : &found->second;
}

// A DMA of one CPE, or a wait for it. The simulator sees for itself whether each trip's are the same.
bool is_plain_transfer(gcall *call, const std::string &name) {
  auto is_at_most = [&](unsigned argument, int most) {
    return gimple_call_num_args(call) > argument && TREE_CODE(gimple_call_arg(call, argument)) == INTEGER_CST &&
           compare_tree_int(gimple_call_arg(call, argument), most) <= 0;
  };
  constexpr int blocking_put = 3, pe_mode = 0;
  return is_among("swrun_wait swrun_fence", name) || (name == "swrun_dma" && is_at_most(0, blocking_put)) ||
         (is_among("athread_get athread_put swrun_dma_fields", name) && is_at_most(0, pe_mode)) ||
         (name == "athread_dma_within" && is_at_most(1, pe_mode));
}

bool only_prints(const std::string &name) {
  bool fortran = name.rfind("_gfortran_", 0) == 0 && name.find("_write") != std::string::npos;
  return fortran || is_among("printf puts putchar fflush", name);
}

// As of a reply word, before each transfer.
bool resets_own_word(gimple *stmt) {
  tree object = gimple_assign_single_p(stmt) ? get_base_address(gimple_assign_lhs(stmt)) : NULL_TREE;
  return object && VAR_P(object) && (DECL_THREAD_LOCAL_P(object) || !is_global_var(object)) &&
         integer_zerop(gimple_assign_rhs1(stmt));
}

Effect effect_of_call(gcall *call) {
  if (is_atomic(call))
    return !only_looks(call) ? acts : gimple_call_lhs(call) ? looks_at_words : pauses;
  if ((gimple_call_flags(call) & ECF_CONST) || (math_kind(call) && gimple_call_lhs(call)))
    return computes;
  if (const unsigned *looks = looks_of(call))
    return Effect(*looks);
  tree callee = gimple_call_fndecl(call);
  if (!callee || !DECL_EXTERNAL(callee))
    return acts;
  std::string name = callee_of(call);
  std::transform(name.begin(), name.end(), name.begin(), [](char c) { return TOLOWER(c); });
  if (has_slave_prefix(name))
    name.erase(0, strlen("slave_"));
  name.erase(name.find_last_not_of('_') + 1); // as Fortran spells it
  if (is_among("omp_test_lock omp_test_nest_lock", name))
    return looks_at_locks;
  if (is_among("mpi_test mpi_testall mpi_testany mpi_testsome mpi_iprobe mpi_improbe", name))
    return looks_at_messages;
  if (is_plain_transfer(call, name))
    return transfers;
  const char *pausing = "sleep usleep nanosleep _gfortran_sleep_i4_sub sched_yield gomp_taskyield flush_slave_cache";
  return is_among(pausing, name) || only_prints(name) ? pauses : acts;
}

Effect effect_of(gimple *stmt) {
  if (gcall *call = dyn_cast<gcall *>(stmt))
    return effect_of_call(call);
  if (gasm *assembly = dyn_cast<gasm *>(stmt))
    return gimple_asm_noutputs(assembly) || gimple_asm_nlabels(assembly) ? acts : computes;
  if (role_of(stmt) == Role::ordered)
    return resets_own_word(stmt) ? computes : gimple_vdef(stmt) ? acts : looks_at_words;
  return computes;
}

bool fits_a_word(tree value) {
  tree type = TREE_TYPE(value);
  return (INTEGRAL_TYPE_P(type) || POINTER_TYPE_P(type) || SCALAR_FLOAT_TYPE_P(type)) &&
         TYPE_PRECISION(type) <= POINTER_SIZE;
}

std::vector<tree> operands_of(gimple *stmt) {
  std::vector<tree> operands;
  use_operand_p use;
  ssa_op_iter at;
  FOR_EACH_PHI_OR_STMT_USE(use, stmt, at, SSA_OP_USE)
    if (TREE_CODE(USE_FROM_PTR(use)) == SSA_NAME)
      operands.push_back(USE_FROM_PTR(use));
  return operands;
}

// The statements that a loop's branches and looks depend on. A count of its trips that nothing tests is not among them.
class Steering {
public:
  explicit Steering(class loop *loop) : loop(loop) {}
  bool has(gimple *stmt) const { return found.count(stmt); }

  void add(gimple *stmt) {
    if (!gimple_bb(stmt) || !flow_bb_inside_loop_p(loop, gimple_bb(stmt)) || !found.insert(stmt).second)
      return;
    for (Reference reference : references_of(stmt))
      if (!reference.write)
        ao_ref_init(&read.emplace_back(), reference.ref);
    // A lock is kept in the simulator, and not where its pointer points.
    bool reads_arguments = is_gimple_call(stmt) && effect_of(stmt) != looks_at_locks;
    for (unsigned i = 0; reads_arguments && i < gimple_call_num_args(stmt); i++) {
      tree pointer = gimple_call_arg(stmt, i);
      if (POINTER_TYPE_P(TREE_TYPE(pointer)) && TREE_CODE(pointer) != INTEGER_CST)
        ao_ref_init_from_ptr_and_size(&read.emplace_back(), pointer, NULL_TREE);
    }
    reads_anything |= looks_of(stmt) != nullptr;
    for (tree operand : operands_of(stmt))
      add(SSA_NAME_DEF_STMT(operand));
  }

  // Adds those that may write what it reads, and so on.
  void add_among(const std::vector<gimple *> &stores) {
    for (size_t next = 0; next < read.size(); next++)
      for (gimple *store : stores)
        if (ao_ref place = read[next]; !has(store) && stmt_may_clobber_ref_p_1(store, &place))
          add(store);
    for (gimple *store : stores)
      if (reads_anything)
        add(store);
  }

private:
  class loop *loop;
  std::set<gimple *> found;
  std::vector<ao_ref> read;
  bool reads_anything = false;
};

struct Spin {
  void operator()(Tracer &tracer);
  void absorb(Tracer &tracer, tree value);

  edge entry, back;
  location_t where;
  unsigned looks;
  std::vector<tree> carried; // from one trip to the next
  std::vector<gimple *> stores, actions, lock_tests;
  tree digest;
};

void Spin::absorb(Tracer &tracer, tree value) {
  if (SCALAR_FLOAT_TYPE_P(TREE_TYPE(value)))
    value = build1(VIEW_CONVERT_EXPR, build_nonstandard_integer_type(TYPE_PRECISION(TREE_TYPE(value)), true), value);
  tree turned = build2(RROTATE_EXPR, size_type_node, digest, build_int_cst(integer_type_node, 29));
  tree sum = build2(PLUS_EXPR, size_type_node, turned, tracer.word(value));
  tracer.assign(digest, build2(MULT_EXPR, size_type_node, sum, build_int_cstu(size_type_node, 0x9e3779b97f4a7c15)));
}

void Spin::operator()(Tracer &tracer) {
  auto constant = [](HOST_WIDE_INT n) { return build_int_cst(size_type_node, n); };
  auto equal = [&](tree a, tree b) { return tracer.word(build2(EQ_EXPR, boolean_type_node, a, b)); };
  tree last = tracer.variable(), unchanged = tracer.variable();
  auto count_on_if = [&](tree holds) { tracer.assign(unchanged, build2(MULT_EXPR, size_type_node, unchanged, holds)); };
  digest = tracer.variable();
  for (tree variable : {digest, last, unchanged})
    tracer.assign(variable, size_zero_node);
  tracer.place_on(entry, where);

  for (size_t i = 0; i < stores.size(); i++) {
    absorb(tracer, constant(i + 1));
    for (tree operand : operands_of(stores[i]))
      absorb(tracer, operand);
    tracer.place_before(stores[i]);
  }
  for (gimple *action : actions) {
    tracer.assign(unchanged, size_zero_node);
    tracer.place_before(action);
  }
  for (gimple *test : lock_tests) {
    count_on_if(equal(tracer.word(gimple_call_lhs(test)), constant(0)));
    tracer.place_after(test);
  }

  for (tree value : carried)
    absorb(tracer, value);
  tracer.assign(unchanged, build2(PLUS_EXPR, size_type_node, unchanged, constant(1)));
  count_on_if(equal(digest, last));
  tracer.assign(last, digest);
  tracer.assign(digest, size_zero_node);
  tree end = constant(trips_per_round - 1);
  tracer.when(EQ_EXPR, tracer.word(build2(BIT_AND_EXPR, size_type_node, unchanged, end)), end, [&] {
    tracer.add(gimple_build_call(runtime_decl(spin_decl), 2, equal(unchanged, end), constant(looks & ~pauses)));
  });
  tracer.place_on(back, where);
}

// Whether the store's operands say all that it does.
bool is_digestible(gimple *store) {
  std::vector<tree> operands = operands_of(store);
  return gimple_assign_single_p(store) && !gimple_assign_load_p(store) &&
         std::all_of(operands.begin(), operands.end(), fits_a_word);
}

// It fails if every trip is bound to differ from the last, or cannot be compared with it.
bool find_carried(Spin &spin, class loop *loop, const Steering &steering) {
  for (gphi_iterator at = gsi_start_phis(loop->header); !gsi_end_p(at); gsi_next(&at)) {
    tree value = gimple_phi_result(at.phi());
    if (!steering.has(at.phi()))
      continue;
    affine_iv iv;
    if (!fits_a_word(value) || (simple_iv(loop, loop, value, &iv, false) && integer_nonzerop(iv.step)))
      return false;
    spin.carried.push_back(PHI_ARG_DEF_FROM_EDGE(at.phi(), spin.back));
  }
  return true;
}

} // namespace

// GCC comes to a function after those that it calls, unless they call it in turn.
void summarise_for_spins(function *fn) {
  unsigned looks = computes;
  basic_block bb;
  FOR_EACH_BB_FN(bb, fn)
    for (gimple *stmt : statements_of(bb)) {
      looks |= effect_of(stmt);
      for (Reference reference : references_of(stmt)) {
        tree object = get_base_address(reference.ref);
        if (!DECL_P(object) || is_global_var(object))
          looks |= !reference.write ? looks_at_words : resets_own_word(stmt) ? computes : acts;
      }
    }
  if (!(looks & (acts | looks_at_locks | looks_at_messages)) && decl_binds_to_current_def_p(fn->decl))
    looking_functions[DECL_UID(fn->decl)] = looks ? looks : unsigned(pauses);
}

void plan_spin(Plan &plan, class loop *loop) {
  Spin spin{};
  spin.entry = loop_preheader_edge(loop);
  spin.back = loop_latch_edge(loop);
  if (((spin.entry->flags | spin.back->flags) & EDGE_COMPLEX) || cfun->calls_setjmp || cfun->has_nonlocal_label ||
      plan.whole.count(loop) || only_waits(loop))
    return;
  std::vector<gimple *> roots, stores;
  std::set<class loop *> looking;
  for (basic_block bb : blocks_of(loop))
    for (gimple *stmt : statements_of(bb)) {
      Effect effect = effect_of(stmt);
      if (effect == acts) {
        if (dominated_by_p(CDI_DOMINATORS, loop->latch, bb))
          return;
        spin.actions.push_back(stmt);
      } else if (effect != computes || is_ctrl_stmt(stmt)) {
        roots.push_back(stmt);
        spin.looks |= effect;
        if (effect != computes)
          looking.insert(bb->loop_father);
        if (effect == looks_at_locks && gimple_call_lhs(stmt) && TREE_CODE(gimple_call_lhs(stmt)) == SSA_NAME)
          spin.lock_tests.push_back(stmt);
      } else if (gimple_store_p(stmt) && !gimple_clobber_p(stmt)) {
        stores.push_back(stmt);
      }
    }
  if (!spin.looks)
    return;

  Steering steering(loop);
  for (gimple *root : roots)
    steering.add(root);
  steering.add_among(stores);
  for (gimple *store : stores) {
    class loop *within = gimple_bb(store)->loop_father;
    bool affordable = within == loop || looking.count(within); // an inner loop of plain work must stay fast
    if (steering.has(store))
      (affordable && is_digestible(store) ? spin.stores : spin.actions).push_back(store);
  }
  spin.where = location_of(loop);
  if (find_carried(spin, loop, steering))
    plan.edits.push_back(spin);
}

} // namespace swrun::meter

// Registers the metering pass. It runs once the code is as any target would
// have it, and before the loop optimisations that fit it to the host.
#include "hazards.h"

namespace swrun::meter {
namespace {

Plan plan_function(function *fn) {
  Plan plan;
  mark_dfs_back_edges();
  for (class loop *loop : loops_list(fn, 0)) // outer loops first
    if (!plan.streamed.count(loop->header) && !plan_poll(plan, loop)) {
      plan_loop(plan, loop);
      plan_entry(plan, loop);
      plan_spin(plan, loop);
    }
  basic_block bb;
  FOR_EACH_BB_FN(bb, fn)
    if (!plan.streamed.count(bb))
      plan_block(plan, bb);
  plan_checks(plan);
  plan_marks(plan, fn);
  if (options.fma)
    plan_fusing(plan, fn);
  return plan;
}

void meter_function(function *fn) {
  // A block of its own for the entry's record, even if the function opens with a loop.
  if (!single_pred_p(single_succ(ENTRY_BLOCK_PTR_FOR_FN(fn))))
    split_edge(single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(fn)));
  loop_optimizer_init(LOOPS_NORMAL | LOOPS_HAVE_RECORDED_EXITS);
  scev_initialize();
  Plan plan = plan_function(fn);
  Edit follow_ldm_addresses = plan_ldm_addresses(fn);
  for (class loop *loop : loops_list(fn, 0))
    loop->safelen = 0; // no longer true of a loop that writes the trace
  scev_finalize();
  loop_optimizer_finalize();
  free_dominance_info(CDI_DOMINATORS);

  spare_large_function(fn);
  Tracer tracer;
  for (Edit &edit : plan.edits)
    edit(tracer);
  tracer.finish();
  Tracer unmetered;
  follow_ldm_addresses(unmetered);
  unmetered.finish();
  fit_vectors_to_host(fn);
  loops_state_set(LOOPS_NEED_FIXUP);
  mark_virtual_operands_for_renaming(fn);
}

// A program's own exp or sqrt is priced by its callers, as the library's would be.
bool is_metered(function *fn) {
  bool replaces_libm = fndecl_built_in_p(fn->decl) && math_kind(symbol_of(fn->decl));
  return !replaces_libm && !instruction_chain(fn->decl) && !lookup_attribute("naked", DECL_ATTRIBUTES(fn->decl));
}

const pass_data metering_data = {
    GIMPLE_PASS, "swrun_meter", OPTGROUP_NONE, TV_PLUGIN_RUN, PROP_cfg | PROP_ssa, 0, 0, 0, 0};

// GCC has three pipelines, for -O0, -Og and the rest, and each gets a copy of the pass.
class MeteringPass : public gimple_opt_pass {
public:
  explicit MeteringPass(bool (*in_pipeline)()) : gimple_opt_pass(metering_data, g), in_pipeline(in_pipeline) {}
  opt_pass *clone() override { return new MeteringPass(in_pipeline); }
  bool gate(function *fn) override { return in_pipeline() && (is_metered(fn) || has_markers(fn)); }
  unsigned execute(function *fn) override {
    measure_temporaries(fn);
    meter_function(fn);
    return TODO_update_ssa | TODO_cleanup_cfg | TODO_rebuild_cgraph_edges;
  }

private:
  bool (*in_pipeline)();
};

const pass_data simd_data = {GIMPLE_PASS, "swrun_simd", OPTGROUP_NONE, TV_PLUGIN_RUN, PROP_gimple_any, 0, 0, 0, 0};

class SimdPass : public gimple_opt_pass {
public:
  SimdPass() : gimple_opt_pass(simd_data, g) {}
  opt_pass *clone() override { return new SimdPass(); }
  bool gate(function *) override { return flag_openmp || flag_openmp_simd; }
  unsigned execute(function *fn) override {
    mark_simd_loops(gimple_body(fn->decl));
    return 0;
  }
};

const pass_data whole_vectors_data = {
    GIMPLE_PASS, "swrun_whole_vectors", OPTGROUP_NONE, TV_PLUGIN_RUN, PROP_cfg | PROP_ssa, 0, 0, 0, 0};

class WholeVectorsPass : public gimple_opt_pass {
public:
  WholeVectorsPass() : gimple_opt_pass(whole_vectors_data, g) {}
  opt_pass *clone() override { return new WholeVectorsPass(); }
  bool gate(function *fn) override { return optimize && is_metered(fn); }
  unsigned execute(function *fn) override {
    keep_vectors_whole(fn);
    return 0;
  }
};

// A pass that only prepares for the race checks.
class HazardPass : public gimple_opt_pass {
public:
  using Step = void (*)(function *);
  HazardPass(const char *name, Step step)
      : gimple_opt_pass({GIMPLE_PASS, name, OPTGROUP_NONE, TV_PLUGIN_RUN, 0, 0, 0, 0, 0}, g), step(step) {}
  opt_pass *clone() override { return new HazardPass(name, step); }
  unsigned execute(function *fn) override {
    step(fn);
    return 0;
  }

private:
  Step step;
};

void before_lowering(function *fn) {
  if (flag_openmp || flag_openmp_simd)
    read_directives(gimple_body(fn->decl));
}

void in_ssa_form(function *fn) {
  tag_loops(fn);
  summarise_for_spins(fn);
}

void before_pre(function *fn) {
  if (flag_tree_pre)
    find_forwarded_loads(fn);
}

void insert_pass(const char *plugin_name, opt_pass *pass, pass_positioning_ops position, const char *beside) {
  register_pass_info info = {pass, beside, 0, position};
  register_callback(plugin_name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &info);
}

} // namespace
} // namespace swrun::meter

void swrun::register_metering(const char *plugin_name) {
  using namespace meter;
  Tracer::register_roots(plugin_name);
  insert_pass(plugin_name, new HazardPass("*swrun_directives", before_lowering), PASS_POS_INSERT_BEFORE, "omplower");
  insert_pass(plugin_name, new HazardPass("*swrun_tags", in_ssa_form), PASS_POS_INSERT_AFTER, "ssa");
  insert_pass(plugin_name, new HazardPass("*swrun_forwarded", before_pre), PASS_POS_INSERT_BEFORE, "pre");
  insert_pass(plugin_name, new SimdPass(), PASS_POS_INSERT_AFTER, "omplower");
  insert_pass(plugin_name, new WholeVectorsPass(), PASS_POS_INSERT_AFTER, "ssa");
  insert_pass(plugin_name, new MeteringPass([] { return true; }), PASS_POS_INSERT_AFTER, "fix_loops");
  insert_pass(plugin_name, new MeteringPass([] { return bool(optimize_debug); }), PASS_POS_INSERT_BEFORE, "veclower2");
  insert_pass(plugin_name, new MeteringPass([] { return !optimize; }), PASS_POS_INSERT_BEFORE, "veclower");
}

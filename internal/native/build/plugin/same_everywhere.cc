// Has GCC for another processor do as it does for x86-64, so that a program's results and findings are the same.
#include "plugin.h"

#include "gimple-fold.h"
#include "targhooks.h"

namespace swrun {

// The model has already priced the chip's multiply-adds. Those of the host would round differently.
static void forbid_fusing(void *gate, void *) {
  if (current_pass && current_pass->name && strcmp(current_pass->name, "widening_mul") == 0)
    *static_cast<bool *>(gate) = false;
}

static HOST_WIDE_INT (*host_vector_alignment)(const_tree);

static HOST_WIDE_INT align_vector(const_tree type) {
  return (tree_fits_uhwi_p(TYPE_SIZE(type)) ? default_vector_alignment : host_vector_alignment)(type);
}

static void align_aggregate(tree variable, int most_bytes) {
  if (!VAR_P(variable) || !AGGREGATE_TYPE_P(TREE_TYPE(variable)) || DECL_USER_ALIGN(variable))
    return;
  for (int bytes = 16; bytes <= most_bytes && bytes <= int_size_in_bytes(TREE_TYPE(variable)); bytes *= 2)
    SET_DECL_ALIGN(variable, std::max<unsigned>(DECL_ALIGN(variable), bytes * BITS_PER_UNIT));
}

static void align_globals(void *, void *) {
  varpool_node *variable;
  FOR_EACH_DEFINED_VARIABLE(variable)
    align_aggregate(variable->decl, DECL_THREAD_LOCAL_P(variable->decl) ? 16 : 32);
}

// Gives the divisor of an integer division, unless that is a constant.
static tree unknown_divisor(gimple *statement) {
  tree_code code = is_gimple_assign(statement) ? gimple_assign_rhs_code(statement) : ERROR_MARK;
  if (code != TRUNC_DIV_EXPR && code != TRUNC_MOD_EXPR && code != FLOOR_DIV_EXPR && code != FLOOR_MOD_EXPR)
    return NULL_TREE;
  tree divisor = gimple_assign_rhs2(statement), type = TREE_TYPE(divisor);
  return TREE_CODE(divisor) == SSA_NAME && INTEGRAL_TYPE_P(type) && TYPE_PRECISION(type) <= 64 ? divisor : NULL_TREE;
}

static void trap_at_zero(gimple_stmt_iterator *at, tree divisor) {
  gimple_seq code = nullptr;
  vec<tree, va_gc> *inputs = nullptr;
  tree word = gimple_convert(&code, long_integer_type_node, divisor);
  vec_safe_push(inputs, build_tree_list(build_tree_list(NULL_TREE, build_string(2, "r")), word));
  gasm *check = gimple_build_asm_vec(processor::check_divisor, inputs, nullptr, nullptr, nullptr);
  gimple_asm_set_volatile(check, true);
  gimple_set_location(check, gimple_location(gsi_stmt(*at)));
  gimple_seq_add_stmt(&code, check);
  gsi_insert_seq_before(at, code, GSI_SAME_STMT);
}

static const pass_data same_everywhere_data = {
    GIMPLE_PASS, "swrun-same-everywhere", OPTGROUP_NONE, TV_NONE, PROP_cfg, 0, 0, 0, 0};

// This comes after metering, so none of it is priced.
struct SameEverywhere : gimple_opt_pass {
  SameEverywhere() : gimple_opt_pass(same_everywhere_data, g) {}

  unsigned execute(function *body) override {
    basic_block block;
    FOR_EACH_BB_FN(block, body)
      for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
        if (tree divisor = unknown_divisor(gsi_stmt(at)))
          trap_at_zero(&at, divisor);
    unsigned i;
    tree local;
    FOR_EACH_LOCAL_DECL(body, i, local)
      align_aggregate(local, 16);
    return 0;
  }
};

void register_same_everywhere(const char *plugin_name) {
  if (processor::is_the_pattern)
    return;
  host_vector_alignment = std::exchange(targetm.vector_alignment, align_vector);
  register_callback(plugin_name, PLUGIN_OVERRIDE_GATE, forbid_fusing, nullptr);
  register_callback(plugin_name, PLUGIN_ALL_IPA_PASSES_END, align_globals, nullptr);
  register_aligned_locals(plugin_name);
  register_pass_info where = {new SameEverywhere, "optimized", 1, PASS_POS_INSERT_AFTER};
  register_callback(plugin_name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &where);
}

} // namespace swrun

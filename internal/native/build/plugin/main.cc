// The GCC plugin: it finds CPE code, and meters everything for the cost model.
#include "plugin.h"

#include "omp-offload.h"
#include "plugin-version.h"

int plugin_is_GPL_compatible;

namespace swrun {

Options options;

std::string assembler_string(const std::string &text) {
  std::string quoted = "\"";
  for (unsigned char c : text) {
    char escape[5];
    snprintf(escape, sizeof escape, ISPRINT(c) && c != '"' && c != '\\' ? "%c" : "\\%03o", c);
    quoted += escape;
  }
  return quoted + '"';
}

static void read_options(const plugin_name_args &plugin) {
  std::map<std::string, std::string> given;
  for (int i = 0; i < plugin.argc; i++)
    given[plugin.argv[i].key] = plugin.argv[i].value ? plugin.argv[i].value : "";
  options.spmd = given.count("spmd");
  options.offloading = given.count("offload-parallel");
  options.cpe_side = given.count("cpe-side");
  options.two_sided = given.count("two-sided") || options.cpe_side;
  options.verdicts = given.count("verdicts");
  options.vendor = given.count("vendor");
  options.simd = given.count("simd");
  options.slave = given.count("slave");
  options.ftz = given.count("ftz");
  options.module_ldm = given.count("module-ldm");
  options.bfloat16 = given.count("bfloat16");
  options.fma = given.count("fma");
  options.sw5cc = given.count("sw5cc");
  options.big_static = given.count("big-static");
  options.address_align = atoi(given["address-align"].c_str());
  options.vectors = given.count("vectors");
  std::istringstream aligned(given["aligned"]); // name:bytes,name:bytes
  for (std::string name, bytes; std::getline(aligned, name, ':') && std::getline(aligned, bytes, ',');)
    options.aligned[name] = std::max(options.aligned[name], atoi(bytes.c_str()));
  options.chip = given["chip"];
  options.version = given["version"];
  options.unit = given["unit"];
  options.notes = given["notes"];
  options.relative_to = given["relative-to"];
}

static void (*finalize_early_debug)();

// A GCC that was configured for GPUs would write each region out again for them.
// It starts on that right after this hook.
static void cancel_gpu_offload() {
  shorten_paths();
  finalize_early_debug();
  flag_generate_offload = g->have_offload = false;
  vec_safe_truncate(offload_funcs, 0);
  vec_safe_truncate(offload_vars, 0);
#if GCCPLUGIN_VERSION_MAJOR >= 14
  vec_safe_truncate(offload_ind_funcs, 0);
#endif
  symtab_node *symbol;
  FOR_EACH_SYMBOL(symbol) symbol->offloadable = false;
}

// Runs when regions have become functions and nothing has been inlined, so
// that what counts as CPE code does not depend on the optimisation level.
static void examine_file(void *, void *) {
  CpeCode code = find_cpe_code();
  examine_inputs(!code.certain.empty());
  if (!options.verdicts)
    check_for_unset_values(code.possible);
  place_late_variables();
  admit_ldm_pointers();
  if (options.slave)
    apply_slave_rule();
  write_vendor_symbols();
  locate_tasks();
  keep_static_stores(options.offloading ? code.possible : code.certain);
  describe_regions();
  if (options.cpe_side || !options.two_sided)
    write_link_records(code.certain);
  if (options.cpe_side)
    keep_only_twins(code.possible);
  else
    plan_guards(code.possible);
  if (options.two_sided)
    share_variables();
  if (!options.cpe_side)
    write_placements();
}

static void (*target_prologue)(FILE *);

static void write_prologue(FILE *out) {
  if (!options.cpe_side) {
    write_region(out, current_function_decl);
    write_guard(out, current_function_decl);
  }
  write_temporaries(out, current_function_decl);
  write_frame(out, current_function_decl);
  target_prologue(out);
}

// The host's vector unit must stay out, even where a pragma or attribute asks for it.
static void forbid_vector_passes(void *gate, void *) {
  for (const char *name : {"vect", "slp", "simdclone"})
    if (current_pass && current_pass->name && strcmp(current_pass->name, name) == 0)
      *static_cast<bool *>(gate) = false;
}

// A call's return address is how findings name its line, so no call may become a jump.
static void forbid_tail_calls(void *gate, void *) {
  if (current_pass && current_pass->name && strcmp(current_pass->name, "tailc") == 0)
    *static_cast<bool *>(gate) = false;
}

// Programs set only some fields of a local DMA descriptor, and count on zeros in the rest.
static void clear_descriptor(void *declaration, void *) {
  tree variable = static_cast<tree>(declaration);
  if (!VAR_P(variable) || is_global_var(variable) || DECL_INITIAL(variable) || TREE_TYPE(variable) == error_mark_node)
    return;
  tree type = TREE_TYPE(variable), name = TYPE_NAME(strip_array_types(type));
  if (name && TREE_CODE(name) == TYPE_DECL && DECL_NAME(name) && id_equal(DECL_NAME(name), "dma_desc") &&
      int_size_in_bytes(type) > 0)
    DECL_INITIAL(variable) = build_zero_cst(type);
}

} // namespace swrun

int plugin_init(plugin_name_args *plugin, plugin_gcc_version *running) {
  using namespace swrun;
  // Only the release is compared: conda-forge's headers describe another build of it.
  if (strcmp(running->basever, gcc_version.basever) != 0) {
    error("the swrun plugin was built for GCC %s, not %s", gcc_version.basever, running->basever);
    return 1;
  }
  read_options(*plugin);
  register_callback(plugin->base_name, PLUGIN_ALL_IPA_PASSES_START, examine_file, nullptr);
  register_callback(plugin->base_name, PLUGIN_OVERRIDE_GATE, forbid_vector_passes, nullptr);
  register_callback(plugin->base_name, PLUGIN_OVERRIDE_GATE, forbid_tail_calls, nullptr);
  register_callback(plugin->base_name, PLUGIN_FINISH_DECL, clear_descriptor, nullptr);
  finalize_early_debug = std::exchange(lang_hooks.finalize_early_debug, cancel_gpu_offload);
  target_prologue = std::exchange(targetm.asm_out.function_prologue, write_prologue);
  register_vendor_language(plugin->base_name);
  register_same_everywhere(plugin->base_name);
  register_trampolines(plugin->base_name);
  register_countings(plugin->base_name);
  if (!options.verdicts)
    register_checks(plugin->base_name); // which must see the clauses as they were written
  register_firstprivate(plugin->base_name);
  register_device_variants();
  register_volatile(plugin->base_name);
  (options.verdicts ? register_verdicts : register_metering)(plugin->base_name);
  register_vectors(plugin->base_name);
  register_fortran_vectors(plugin->base_name);
  register_halves(plugin->base_name);
  return 0;
}

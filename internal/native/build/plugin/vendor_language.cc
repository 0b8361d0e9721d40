// Where the vendor's C and Fortran are brought into line with GCC's: once the
// file is parsed, and before each function is lowered.
#include "plugin.h"

namespace swrun {

static void (*front_end_parse)();

// The front ends would reject variables that were thread-local any sooner.
static void parse_and_place() {
  if (options.big_static) // as an option, it would bring a warning under -fopenmp
    flag_max_stack_var_size = 32768;
  front_end_parse();
  place_variables();
  refuse_toplevel_assembly();
}

void write_vendor_symbols() {
  if (options.ftz)
    fputs("\t.globl swrun_flush_denormals\n", asm_out_file); // which brings that part of the glue into the link
  // The SW26010's C makes a copy of an inline function in every file, and they do not clash.
  if (options.chip == "sw26010" && lang_GNU_C())
    for (cgraph_node *function : defined_functions())
      if (tree decl = function->decl; DECL_DECLARED_INLINE_P(decl) && TREE_PUBLIC(decl) && !DECL_EXTERNAL(decl))
        fprintf(asm_out_file, "\t.weak %s\n", symbol_of(function).c_str());
}

// The vendor's C++ compilers return from a function that lacks its return
// statement. GCC has since come to mark that end as never reached.
static bool marks_missing_return(gimple *statement) {
  return options.vendor && gimple_call_builtin_p(statement, BUILT_IN_UNREACHABLE) &&
         LOCATION_LOCUS(gimple_location(statement)) == BUILTINS_LOCATION;
}

static tree lower_vendor_statement(gimple_stmt_iterator *at, bool *handled, walk_stmt_info *) {
  *handled = !gimple_has_substatements(gsi_stmt(*at));
  examine_halves(gsi_stmt(*at));
  if (marks_missing_return(gsi_stmt(*at)))
    gsi_replace(at, gimple_build_nop(), false);
  return NULL_TREE;
}

static const pass_data vendor_language_data = {
    GIMPLE_PASS, "swrun-vendor", OPTGROUP_NONE, TV_NONE, PROP_gimple_any, 0, 0, 0, 0};

struct VendorLanguage : gimple_opt_pass {
  VendorLanguage() : gimple_opt_pass(vendor_language_data, g) {}

  unsigned execute(function *function) override {
    gimple_seq body = gimple_body(function->decl);
    walk_stmt_info walk = {};
    walk_gimple_seq_mod(&body, lower_vendor_statement, nullptr, &walk);
    translate_assembly(&body);
    gimple_set_body(function->decl, body);
    return 0;
  }
};

void register_vendor_language(const char *plugin_name) {
  front_end_parse = std::exchange(lang_hooks.parse_file, parse_and_place);
  register_qualifiers(plugin_name);
  register_ldm_pointers();
  if (options.sw5cc)
    register_idle_loops(plugin_name);
  if (options.vendor) {
    register_host_macros(plugin_name);
    register_narrowing(plugin_name);
  }
  register_assembly(plugin_name);
  register_pass_info where = {new VendorLanguage, "omplower", 1, PASS_POS_INSERT_BEFORE};
  register_callback(plugin_name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &where);
}

} // namespace swrun

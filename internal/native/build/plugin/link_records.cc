// Leaves in the object what the driver needs to find host-only calls at the
// link. A record is five strings: kind, symbol, source name, file and line.
#include "plugin.h"

namespace swrun {

static void write_strings(std::initializer_list<std::string> fields) {
  for (const std::string &field : fields)
    fprintf(asm_out_file, "\t.string %s\n", assembler_string(field).c_str());
}

static void write_record(const char *kind, cgraph_node *function, location_t where) {
  expanded_location place = expand_location(where);
  write_strings(
      {kind, symbol_of(function), source_name(function), place.file ? place.file : "", std::to_string(place.line)});
}

static location_t place_of(gimple *statement, cgraph_node *within) {
  return statement && gimple_has_location(statement) ? gimple_location(statement) : DECL_SOURCE_LOCATION(within->decl);
}

static void write_calls_to_other_files(cgraph_node *caller, bool on_cpe) {
  for (cgraph_edge *call = caller->callees; call; call = call->next_callee) {
    bool matters = on_cpe ? !fndecl_built_in_p(call->callee->decl) : has_slave_prefix(symbol_of(call->callee));
    if (!matters || definition_of(call->callee))
      continue;
    write_record(on_cpe ? "call" : "mpe-call", call->callee, place_of(call->call_stmt, caller));
    if (on_cpe && DECL_IN_SYSTEM_HEADER(call->callee->decl))
      write_record("system", call->callee, UNKNOWN_LOCATION);
  }
}

// GCC makes calls of these by itself, long after the records have been written.
static bool has_name_of_builtin(cgraph_node *function) {
  static const std::set<std::string> names = [] {
    std::set<std::string> names;
    for (int code = BUILT_IN_NONE + 1; code < END_BUILTINS; code++)
      if (tree builtin = builtin_decl_explicit(built_in_function(code)); builtin && DECL_ASSEMBLER_NAME_SET_P(builtin))
        names.insert(IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(builtin)));
    return names;
  }();
  return names.count(symbol_of(function));
}

// The MPE takes the address of a slave function to spawn it.
static void write_entry_points(cgraph_node *host) {
  ipa_ref *reference;
  for (unsigned i = 0; host->iterate_reference(i, reference); i++)
    if (cgraph_node *entry = dyn_cast<cgraph_node *>(reference->referred);
        entry && has_slave_prefix(symbol_of(entry)) && !definition_of(entry))
      write_record("entry", entry, place_of(reference->stmt, host));
}

// By these the simulator tells the program's own functions from those of an object that another compiler made.
static void write_function_names() {
  fputs("\t.pushsection .swrun.functions, \"\", @progbits\n", asm_out_file);
  cgraph_node *function;
  FOR_EACH_DEFINED_FUNCTION(function)
    if (!DECL_EXTERNAL(function->decl))
      write_strings({symbol_of(function)});
  fputs("\t.popsection\n", asm_out_file);
}

void write_link_records(const Symbols &cpe_code) {
  write_function_names();
  write_signatures();
  fputs("\t.pushsection .swrun.calls, \"\", @progbits\n", asm_out_file);
  write_strings({"version", "", options.version, main_input_filename, "0"});
  if (!options.chip.empty())
    write_strings({"chip", "", options.chip, main_input_filename, "0"});
  for (cgraph_node *function : defined_functions()) {
    bool for_cpes = cpe_code.count(function);
    if (TREE_PUBLIC(function->decl) && (for_cpes || !DECL_COMDAT(function->decl)))
      write_record(options.slave                    ? "slave"
                   : for_cpes || options.offloading ? "cpe"
                                                    : "host",
                   function, DECL_SOURCE_LOCATION(function->decl));
    if (TREE_PUBLIC(function->decl) && !for_cpes && has_name_of_builtin(function))
      write_record("system", function, UNKNOWN_LOCATION);
    write_calls_to_other_files(function, for_cpes);
    if (!for_cpes)
      write_entry_points(function);
  }
  fputs("\t.popsection\n", asm_out_file);
}

} // namespace swrun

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
  write_strings({kind, symbol_of(function), source_name(function), place.file ? place.file : "", std::to_string(place.line)});
}

static void write_calls_to_other_files(cgraph_node *caller) {
  for (cgraph_edge *call = caller->callees; call; call = call->next_callee) {
    if (definition_of(call->callee) || fndecl_built_in_p(call->callee->decl))
      continue;
    bool has_line = call->call_stmt && gimple_has_location(call->call_stmt);
    write_record("call", call->callee, has_line ? gimple_location(call->call_stmt) : DECL_SOURCE_LOCATION(caller->decl));
  }
}

void write_link_records(const Symbols &cpe_code) {
  fputs("\t.pushsection .swrun.calls, \"\", @progbits\n", asm_out_file);
  write_strings({"version", "", options.version, main_input_filename, "0"});
  for (cgraph_node *function : defined_functions()) {
    bool for_cpes = cpe_code.count(function);
    if (TREE_PUBLIC(function->decl) && (for_cpes || !DECL_COMDAT(function->decl)))
      write_record(for_cpes ? "cpe" : "host", function, DECL_SOURCE_LOCATION(function->decl));
    if (for_cpes)
      write_calls_to_other_files(function);
  }
  fputs("\t.popsection\n", asm_out_file);
}

} // namespace swrun

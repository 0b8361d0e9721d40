// What the parts of the plugin offer to each other.
#pragma once

#include "gcc.h"

namespace swrun {

// The driver's -fplugin-arg-swrun-* arguments.
struct Options {
  bool spmd = false;       // every bare region is in the paper's dialect
  bool two_sided = false;  // the file is compiled once for the MPE and once for CPEs
  bool cpe_side = false;   // and this is the second time
  std::string version;     // of the plugin and the glue
  std::string unit;        // tells this object's private symbols from all others
  std::string notes;       // the file in which we answer the driver
  std::string relative_to; // a prefix to take off file names
};
extern Options options;

// inputs.cc
void note(const std::string &line);
void examine_inputs();

// cpe_code.cc
using Symbols = std::set<symtab_node *>;
struct CpeCode {
  Symbols certain;  // regions, declare target, and what they call or name
  Symbols possible; // those, and what they might reach through a pointer
};
CpeCode find_cpe_code();
std::vector<cgraph_node *> defined_functions();
cgraph_node *definition_of(cgraph_node *function);
bool is_region(cgraph_node *function);
std::string symbol_of(symtab_node *symbol);
std::string source_name(cgraph_node *function);

// link_records.cc
void write_link_records(const Symbols &cpe_code);

// regions.cc
void describe_regions();
void write_region(FILE *out, tree function);

// guards.cc
void plan_guards(const Symbols &cpe_code);
void write_guard(FILE *out, tree function);

// sides.cc
std::string shared_name(symtab_node *symbol);
std::string twin_of(cgraph_node *function);
void share_variables();
void keep_only_twins(const Symbols &cpe_code);

// Each of these registers passes.
void register_trampolines(const char *plugin_name);
void register_firstprivate(const char *plugin_name);
void register_metering(const char *plugin_name);

// Returns text as a string for the assembler.
std::string assembler_string(const std::string &text);

} // namespace swrun

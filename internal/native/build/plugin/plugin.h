// What the parts of the plugin offer to each other.
#pragma once

#include "gcc.h"

namespace swrun {

// The driver's -fplugin-arg-swrun-* arguments.
struct Options {
  bool spmd = false;       // every bare region is in the paper's dialect
  bool offloading = false; // parallel constructs of the host are regions too, and any function may be CPE code
  bool two_sided = false;  // the file is compiled once for the MPE and once for CPEs
  bool cpe_side = false;   // and this is the second time
  bool verdicts = false;   // the program is to trace its dependences, and not its costs
  bool vendor = false;     // one of the vendor's commands is at work
  bool slave = false;      // and the whole file is for CPEs
  bool simd = false;       // -msimd
  bool ftz = false;        // the MPE flushes denormals to zero
  bool module_ldm = false; // -fmodule-ldm
  bool bfloat16 = false;   // -mslave-bf16
  bool fma = false;        // a product that is priced as fused with its sum also rounds so
  bool sw5cc = false;      // the SW26010's own compiler, which is no GCC
  bool big_static = false; // a large local array of Fortran is static
  bool vectors = false;    // the file is Fortran with vectors
  int address_align = 0;   // of -faddress_align
  std::map<std::string, int> aligned; // the arrays that have Fortran's align(n)
  std::string chip;        // the one that the object is bound to, if any
  std::string version;     // of the plugin and the glue
  std::string unit;        // tells this object's private symbols from all others
  std::string notes;       // the file in which we answer the driver
  std::string relative_to; // a prefix to take off file names
};
extern Options options;

// inputs.cc
void note(const std::string &line);
void shorten_paths();
void examine_inputs(bool has_cpe_code);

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
bool is_offloaded_parallel(cgraph_node *function);
std::string symbol_of(symtab_node *symbol);
std::string source_name(cgraph_node *function);

// saved.cc
void keep_static_stores(const Symbols &cpe_code);

// link_records.cc
void write_link_records(const Symbols &cpe_code);

// countings.cc
bool is_counting(cgraph_edge *call);

// regions.cc
void locate_tasks();
void describe_regions();
void write_region(FILE *out, tree function);

// vectors.cc
const char *instruction_chain(tree function); // null unless it is an operation of simd.h
void register_vectors(const char *plugin_name);
void register_vector_operators(const char *plugin_name);

// fortran_vectors.cc
tree fortran_vector_in(tree type); // the vector that a structure of the module swrun_vectors stands for, or null
void register_fortran_vectors(const char *plugin_name);

// halves.cc
void examine_halves(gimple *statement);
void register_halves(const char *plugin_name);

// guards.cc
void plan_guards(const Symbols &cpe_code);
void write_guard(FILE *out, tree function);

// sides.cc
std::string shared_name(symtab_node *symbol);
std::string twin_of(cgraph_node *function);
void share_variables();
void keep_only_twins(const Symbols &cpe_code);

// slave.cc
bool has_slave_prefix(const std::string &symbol);
void apply_slave_rule();

// qualifiers.cc
std::vector<std::string> places_of(tree variable);
void add_place(tree variable, const std::string &place);
void add_attribute(tree decl, const char *name, const std::string &value);
void register_qualifiers(const char *plugin_name);

// storage.cc
void align_address(tree variable);
HOST_WIDE_INT declared_alignment(tree variable);
void move_to_ldm(tree variable, const std::string &section);
void place_variables();
void place_late_variables();
void write_placements();

// ldm_pointers.cc
void admit_ldm_pointers();
void register_ldm_pointers();

// checks/
void check_for_unset_values(const Symbols &cpe_code);
void write_frame(FILE *out, tree function);
void register_checks(const char *plugin_name);

// temporaries.cc
void measure_temporaries(function *fn);
void write_temporaries(FILE *out, tree function);

// assembly/
void translate_assembly(gimple_seq *body);
void write_signatures();
void register_assembly(const char *plugin_name);
void refuse_toplevel_assembly();

// parser/
void register_host_macros(const char *plugin_name);
void register_narrowing(const char *plugin_name);

// vendor_language.cc
void write_vendor_symbols();

// Each of these registers passes.
void register_vendor_language(const char *plugin_name);
void register_idle_loops(const char *plugin_name);
void register_aligned_locals(const char *plugin_name);
void register_same_everywhere(const char *plugin_name);
void register_trampolines(const char *plugin_name);
void register_countings(const char *plugin_name);
void register_firstprivate(const char *plugin_name);
void register_device_variants();
void register_volatile(const char *plugin_name);
void register_metering(const char *plugin_name);
void register_verdicts(const char *plugin_name);

// Returns text as a string for the assembler.
std::string assembler_string(const std::string &text);

} // namespace swrun

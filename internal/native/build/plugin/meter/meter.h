// The metering pass describes the program to the simulator and makes it write
// a trace of what it did. It prices nothing. A record of the trace is the
// address of a site's description, a JSON string, and then that site's words;
// internal/native/exec/meter/site.go is the reader of both.
#pragma once

#include "assembly/markers.h"
#include "plugin.h"

#include "cfganal.h"
#include "cfghooks.h"
#include "gimplify-me.h"
#include "internal-fn.h"
#include "memmodel.h"
#include "opts.h"
#include "toplev.h"
#include "tree-affine.h"
#include "tree-data-ref.h"
#include "tree-dfa.h"
#include "tree-eh.h"
#include "tree-into-ssa.h"
#include "tree-scalar-evolution.h"
#include "tree-ssa-loop.h"
#include "tree-ssa-loop-ivopts.h"
#include "tree-ssa-loop-niter.h"

// From builtins.h, which needs the headers of MPC.
bool is_simple_builtin(tree);
bool is_inexpensive_builtin(tree);
unsigned int get_object_alignment(tree);

namespace swrun::meter {

// A JSON object under construction. Zeros and empty values are left out.
class Json {
public:
  Json &number(const char *key, HOST_WIDE_INT value);
  Json &flag(const char *key, bool value);
  Json &text(const char *key, const std::string &value);
  Json &list(const char *key, const std::vector<int> &values);
  Json &list(const char *key, const std::vector<std::string> &values);
  Json &list(const char *key, const std::vector<Json> &values);
  std::string str() const { return "{" + members + "}"; }

private:
  Json &member(const char *key, const std::string &encoded);
  std::string members;
};

// source.cc: what the user would call things.
Json site_at(const char *kind, location_t where, class loop *within);
expanded_location users_line(location_t where);
location_t location_of(gimple *stmt);
std::string variable_name(tree ref);
std::string argument_name(gcall *call, tree argument);
std::string symbol_of(tree decl);

// frames.cc
std::vector<Json> frames_at(location_t where);
std::vector<Json> loops_around(class loop *innermost);
std::string owner_of_sites();

// calls.cc: how each statement is metered.
enum class Role {
  plain,   // a few instructions
  ordered, // volatile or atomic: its outcome may depend on other cores
  routine, // a library routine that the simulator prices from its arguments
  call,    // a function that meters itself, or a library's
};
Role role_of(gimple *stmt);
bool is_among(const char *words, const std::string &word);
const char *math_kind(std::string name);
const char *math_kind(gcall *call);
std::string callee_of(gcall *call);
tree as_word(tree value);

// libraries.cc: the arithmetic that the chip does in software.
bool is_software_float(gimple *stmt);
const char *in_software(const char *kind);

// address.cc: a memory reference as base + trip * step + offset.
struct Address {
  tree base = NULL_TREE; // null for a constant
  tree step = NULL_TREE; // null if it does not move evenly through the loop
  HOST_WIDE_INT offset = 0, size = 0;
  bool indexed = false; // it takes an instruction to form
  bool traced = false;  // the cache or the race check needs to know of it
};
struct Reference {
  tree ref;
  bool write;
};
std::vector<Reference> references_of(gimple *stmt);
Address address_of(tree ref, class loop *within);
Address start_of(const Address &inner, class loop *within);
bool is_private(tree ref);
tree root_pointer(tree ref);
bool stays_in_one_object(tree ref, class loop *within);
bool trips_apart(const Address &from, const Address &to, HOST_WIDE_INT *trips);

// instructions.cc: the chip's instructions for an assignment, as a dependent chain.
std::vector<const char *> instructions_of(gassign *stmt);
bool expands_power(gcall *call, std::vector<const char *> *chain);

// simd.cc: the vectors that the source itself uses.
tree vector_in(tree type);
int lanes_of(tree type);
bool may_be_misaligned(tree type);
HOST_WIDE_INT alignment_needed(tree ref);
std::vector<const char *> vector_instructions(gimple *stmt);
bool has_vector_instructions(gimple *stmt);
bool builds_vector(gimple *stmt);
bool is_multiply_add(gimple *stmt);
bool has_doubles(tree vector);
tree widest_value(gimple *stmt);
int narrow_float_bytes(tree type);

// host_vectors.cc
void keep_vectors_whole(function *fn);
void fit_vectors_to_host(function *fn);

// fusing.cc
using Fused = std::map<gimple *, gassign *>; // each sum's product
bool fuses(gassign *multiply, Fused &fused);

// body.cc: code as instructions with dependences, and the addresses that it uses.
// Of assembly: an instruction; one that a neighbouring site pays for; or only the place of an access or a call.
enum class Origin { compiled, written, neighbour, translated };
struct Op {
  const char *kind;
  std::vector<int> needs, carried;
  int lanes, arm;
  bool uniform, scattered;
  std::vector<Json> inner; // the one short loop that an op of kind "loop" stands for
  int bytes = 0;           // of a floating-point element, unless it is a double
  Origin origin = Origin::compiled;
};
struct Operand {
  tree base, step;
  gimple *first_use;
  int arm;
};
struct Access : Reference {
  gimple *stmt;
  Address address;
  int op, operand; // operand is -1 if the access is not traced
  HOST_WIDE_INT repeats = 0; // how often a short loop comes back to the same bytes
};

class Body {
public:
  // A body is either straight-line code or the whole of an innermost loop.
  explicit Body(class loop *whole = nullptr) : loop(whole) {}
  void add(gimple *stmt, bool traced = true);
  void add_phis(basic_block bb);
  bool add_short_loop(class loop *inner);
  void close_loop();
  Json describe(const char *kind, location_t where, class loop *within) const;
  std::vector<Json> describe_ops() const;

  class loop *loop;
  int arm = 0; // of the code being added; 0 if it runs on every trip
  std::vector<Op> ops;
  std::vector<Operand> operands;
  std::vector<Access> accesses;

private:
  // The ops that a value comes from. -1-n stands for the nth of `phis`.
  using Sources = std::vector<int>;
  Sources sources_of(tree value);
  Sources sources_of(gimple *stmt);
  Sources emit(const char *kind, const Sources &needs, int lanes = 0);
  Sources add_access(gimple *stmt, Reference reference, Sources needs, bool traced);
  Sources add_assignment(gassign *stmt, Sources needs);
  int operand_for(gimple *stmt, const Address &address, Sources &needs);
  void add_sweep(Access access, HOST_WIDE_INT trips);
  void link_through_memory();
  // written.cc
  void add_marked(gimple *stmt, const assembly::Marker &marker);
  void add_translated(gimple *stmt, bool traced);
  void carry_registers();

  std::map<tree, Sources> sources;
  std::map<basic_block, Sources> conditions;
  std::map<int, Sources> writers;               // of the registers of assembly
  std::vector<std::pair<int, int>> early_reads; // an op, and a register that has no writer before it
  std::vector<gphi *> phis;
  Fused fused;
  bool uniform = false;
  int bytes = 0;
};

bool has_markers(function *fn);

// induction.cc: what the compiler's later passes would do away with.
bool is_induction(gimple *stmt);
bool only_forms_addresses(gimple *stmt);
bool becomes_select(basic_block test);

// vectors.cc
void mark_simd_loops(gimple_seq body);
bool runs_on_vectors(const Body &body);

// tuning.cc
bool is_prefetched(const Body &body);
int copies_jammable(const Body &body);
int effort();
int values_held(const Body &body);

// large_functions.cc
void spare_large_function(function *fn);

// tracer.cc: builds the code that appends records.
enum RuntimeDecl {
  trace_decl, drain_decl, spin_decl, has_fma_decl, on_cpe_decl, fma_doubles_decl, fma_floats_decl,
  library_mode_decl, enter_library_decl, leave_library_decl,
  self_decl, own_address_decl, common_address_decl,
  decl_count
};
tree description_of(const std::string &site);
tree runtime_decl(RuntimeDecl which); // a variable or function of the glue
tree description_of(const std::string &site);
class Tracer {
public:
  static void register_roots(const char *plugin_name);
  void add(gimple *stmt);
  tree value(tree type, tree expr);
  tree word(tree expr);
  tree variable(tree type = size_type_node);
  void assign(tree variable, tree expr);
  tree cursor();
  void store(tree at, int index, tree value);
  void write(tree at, const std::string &site, const std::vector<tree> &words);
  void advance(tree end, bool check);
  void record(const std::string &site, const std::vector<tree> &words, bool check);
  void mark(const std::string &site);
  void drain_if_full(tree end);
  void drain();
  void when(tree_code comparison, tree left, tree right, const std::function<void()> &then);

  // Each of these places the code built since the last of them.
  void place_before(gimple *stmt);
  void place_after(gimple *stmt);
  void place_at_end(basic_block bb);
  void place_on(edge e, location_t where);
  void finish();

private:
  gimple_seq take();
  gimple_seq code = nullptr;
  std::vector<std::pair<gassign *, gimple *>> guarded; // a test, and the last statement under it
};
tree words_after(tree at, tree count);

// The whole function is analysed before any of it is changed.
using Edit = std::function<void(Tracer &)>;
struct Plan {
  std::vector<Edit> edits;
  std::set<class loop *> polls;
  std::set<class loop *> whole; // those that have records of their own
  std::set<basic_block> streamed; // the blocks that some loop's record accounts for
  int unchecked_words = 0;
  // Beyond the function's allowance: the most words that can go unchecked on the way to the end of a block.
  std::map<basic_block, int> words_on_path;
  basic_block planning = nullptr; // null while the loops are planned
};
Edit plan_ldm_addresses(function *fn); // for when the edits of the plan are finished
void plan_fusing(Plan &plan, function *fn);
void plan_loop(Plan &plan, class loop *loop);
void plan_entry(Plan &plan, class loop *loop);
bool plan_poll(Plan &plan, class loop *loop);
void plan_spin(Plan &plan, class loop *loop);
void plan_block(Plan &plan, basic_block bb);
void plan_checks(Plan &plan);
void plan_ordered(Plan &plan, gimple *stmt, bool polled);
void plan_routine(Plan &plan, gimple *stmt);
void plan_library_call(Plan &plan, gcall *call);
bool is_stateless(class loop *loop);
bool only_waits(class loop *loop);
bool is_atomic(gimple *stmt);
bool only_looks(gcall *atomic);
bool must_check(Plan &plan, size_t words);
HOST_WIDE_INT short_trips(class loop *loop);
class loop *loop_entered_from(basic_block bb);
std::vector<basic_block> blocks_of(class loop *loop);
std::vector<gimple *> statements_of(basic_block bb);
location_t location_of(class loop *loop);

} // namespace swrun::meter

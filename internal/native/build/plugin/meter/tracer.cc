// Builds the code that appends records to the running core's trace.
#include "meter.h"

#include "call.h"

namespace swrun::meter {
namespace {

// The words of the glue's swrun_trace.
enum CursorWord { next_word, limit_word };

tree runtime_decls[decl_count];

tree external(tree decl) {
  TREE_PUBLIC(decl) = DECL_EXTERNAL(decl) = DECL_ARTIFICIAL(decl) = DECL_IGNORED_P(decl) = 1;
  SET_DECL_ASSEMBLER_NAME(decl, DECL_NAME(decl));
  return decl;
}

tree declare_fma(const char *name, tree lane, int lanes) {
  tree type = build_vector_type(lane, lanes);
  tree function = external(build_fn_decl(name, build_function_type_list(type, type, type, type, NULL_TREE)));
  TREE_READONLY(function) = 1;
  return function;
}

tree declare_leaf(const char *name, tree type) {
  tree function = external(build_fn_decl(name, type));
  DECL_ATTRIBUTES(function) = tree_cons(get_identifier("leaf"), NULL_TREE, NULL_TREE);
  return function;
}

void declare_library_calls() {
  tree word = size_type_node;
  runtime_decls[library_mode_decl] =
      declare_leaf("swrun_library_mode", build_function_type_list(word, word, word, NULL_TREE));
  runtime_decls[enter_library_decl] = declare_leaf(
      "swrun_enter_library", build_varargs_function_type_list(void_type_node, word, word, word, word, NULL_TREE));
  runtime_decls[leave_library_decl] =
      declare_leaf("swrun_leave_library", build_function_type_list(void_type_node, word, word, word, NULL_TREE));
}

void declare_ldm_addresses() {
  tree word = size_type_node, words = build_array_type_nelts(word, sizeof(struct swrun_self) / sizeof(uint64_t));
  runtime_decls[self_decl] = external(build_decl(BUILTINS_LOCATION, VAR_DECL, get_identifier("swrun_self"), words));
  runtime_decls[own_address_decl] = declare_leaf("swrun_own_address", build_function_type_list(word, word, NULL_TREE));
  TREE_READONLY(runtime_decls[own_address_decl]) = 1;
  runtime_decls[common_address_decl] =
      declare_leaf("swrun_common_address", build_function_type_list(word, word, word, NULL_TREE));
}

void declare_runtime() {
  declare_library_calls();
  declare_ldm_addresses();
  tree words = build_array_type_nelts(ptr_type_node, limit_word + 1);
  tree trace = external(build_decl(BUILTINS_LOCATION, VAR_DECL, get_identifier("swrun_trace"), words));
  TREE_ADDRESSABLE(trace) = 1;
  tree drain = external(build_fn_decl("swrun_drain", build_function_type_list(void_type_node, NULL_TREE)));
  DECL_ATTRIBUTES(drain) = tree_cons(get_identifier("leaf"), NULL_TREE, NULL_TREE);
  tree spin = external(
      build_fn_decl("swrun_spin", build_function_type_list(void_type_node, size_type_node, size_type_node, NULL_TREE)));
  DECL_ATTRIBUTES(spin) = DECL_ATTRIBUTES(drain);
  runtime_decls[spin_decl] = spin;
  runtime_decls[trace_decl] = trace;
  runtime_decls[drain_decl] = drain;
  runtime_decls[has_fma_decl] =
      external(build_decl(BUILTINS_LOCATION, VAR_DECL, get_identifier("swrun_host_has_fma"), integer_type_node));
  runtime_decls[on_cpe_decl] =
      external(build_decl(BUILTINS_LOCATION, VAR_DECL, get_identifier("swrun_on_cpe"), integer_type_node));
  runtime_decls[fma_doubles_decl] = declare_fma("swrun_fma_doubles", double_type_node, 2);
  runtime_decls[fma_floats_decl] = declare_fma("swrun_fma_floats", float_type_node, 4);
}

// Volatile, because GCC has already decided which functions leave memory alone.
tree volatile_word(tree type, tree at, int index) {
  tree ref = build2(MEM_REF, build_qualified_type(type, TYPE_QUAL_VOLATILE), at,
                    build_int_cst(build_pointer_type(type), index * int_size_in_bytes(type)));
  TREE_THIS_VOLATILE(ref) = TREE_SIDE_EFFECTS(ref) = 1;
  return ref;
}

tree cursor_word(CursorWord which) {
  return volatile_word(ptr_type_node, build_fold_addr_expr(runtime_decl(trace_decl)), which);
}

// Makes the statements from after `test` to `last` conditional, and unlikely.
void guard(gassign *test, gimple *last) {
  edge taken = split_block(gimple_bb(test), test);
  basic_block before = taken->src, after = split_block(gimple_bb(last), last)->dest;
  gimple_stmt_iterator end = gsi_last_bb(before);
  gsi_replace(&end, gimple_build_cond(gimple_assign_rhs_code(test), gimple_assign_rhs1(test), gimple_assign_rhs2(test),
                                      NULL_TREE, NULL_TREE), false);
  release_ssa_name(gimple_assign_lhs(test));
  taken->flags = EDGE_TRUE_VALUE;
  taken->probability = profile_probability::very_unlikely();
  taken->dest->count = taken->count();
  make_edge(before, after, EDGE_FALSE_VALUE)->probability = taken->probability.invert();
}

} // namespace

// Descriptions hold file names, so they lie apart from the program's constants, which they would move.
tree description_of(const std::string &site) {
  static std::map<std::string, tree> described;
  tree &variable = described[site];
  if (!variable) {
    tree text = build_string(site.size() + 1, site.c_str());
    TREE_TYPE(text) = build_array_type_nelts(char_type_node, site.size() + 1);
    variable = build_decl(BUILTINS_LOCATION, VAR_DECL,
                          get_identifier((".Lswrun_site" + std::to_string(described.size())).c_str()), TREE_TYPE(text));
    SET_DECL_ASSEMBLER_NAME(variable, DECL_NAME(variable));
    TREE_STATIC(variable) = TREE_READONLY(variable) = TREE_ADDRESSABLE(variable) = 1;
    DECL_ARTIFICIAL(variable) = DECL_IGNORED_P(variable) = DECL_PRESERVE_P(variable) = 1;
    DECL_INITIAL(variable) = text;
    set_decl_section_name(variable, ".swrun.text");
    varpool_node::finalize_decl(variable);
  }
  return build_fold_addr_expr(variable);
}

tree runtime_decl(RuntimeDecl which) {
  if (!runtime_decls[which])
    declare_runtime();
  return runtime_decls[which];
}

void Tracer::register_roots(const char *plugin_name) {
  static const ggc_root_tab roots[] = {
      {runtime_decls, decl_count, sizeof(tree), &gt_ggc_mx_tree_node, &gt_pch_nx_tree_node}, LAST_GGC_ROOT_TAB};
  register_callback(plugin_name, PLUGIN_REGISTER_GGC_ROOTS, nullptr, const_cast<ggc_root_tab *>(roots));
}

tree words_after(tree at, tree count) {
  return fold_build_pointer_plus(at,
                                 size_binop(MULT_EXPR, fold_convert(sizetype, count), TYPE_SIZE_UNIT(size_type_node)));
}

void Tracer::add(gimple *stmt) { gimple_seq_add_stmt_without_update(&code, stmt); }

tree Tracer::value(tree type, tree expr) {
  gimple_seq computation = nullptr;
  tree result = force_gimple_operand(fold_convert(type, unshare_expr(expr)), &computation, true, NULL_TREE);
  gimple_seq_add_seq_without_update(&code, computation);
  return result;
}

tree Tracer::word(tree expr) { return value(size_type_node, expr); }

// It may be assigned many times: the pass ends by renaming it into SSA form.
tree Tracer::variable(tree type) { return create_tmp_reg(type, "meter"); }

void Tracer::assign(tree variable, tree expr) { add(gimple_build_assign(variable, value(TREE_TYPE(variable), expr))); }

tree Tracer::cursor() {
  tree at = make_ssa_name(ptr_type_node);
  add(gimple_build_assign(at, cursor_word(next_word)));
  return at;
}

void Tracer::store(tree at, int index, tree value) {
  add(gimple_build_assign(volatile_word(size_type_node, at, index), word(value)));
}

void Tracer::write(tree at, const std::string &site, const std::vector<tree> &words) {
  store(at, 0, description_of(site));
  for (size_t i = 0; i < words.size(); i++)
    store(at, 1 + i, words[i]);
}

// The trace has room past its limit for the records that do not check.
void Tracer::advance(tree end, bool check) {
  end = value(ptr_type_node, end);
  add(gimple_build_assign(cursor_word(next_word), end));
  if (check)
    drain_if_full(end);
}

void Tracer::drain_if_full(tree end) {
  tree limit = make_ssa_name(ptr_type_node);
  add(gimple_build_assign(limit, cursor_word(limit_word)));
  when(GE_EXPR, end, limit, [&] { drain(); });
}

void Tracer::record(const std::string &site, const std::vector<tree> &words, bool check) {
  tree at = cursor();
  write(at, site, words);
  advance(words_after(at, size_int(1 + words.size())), check);
}

// A mark takes no room from the other records, so the trace is drained where it would be without it.
// On the MPE the next record overwrites it.
void Tracer::mark(const std::string &site) {
  tree at = cursor(), limit = make_ssa_name(ptr_type_node), words = word(runtime_decl(on_cpe_decl));
  write(at, site, {});
  advance(words_after(at, words), false);
  add(gimple_build_assign(limit, cursor_word(limit_word)));
  add(gimple_build_assign(cursor_word(limit_word), value(ptr_type_node, words_after(limit, words))));
}

void Tracer::drain() { add(gimple_build_call(runtime_decl(drain_decl), 0)); }

void Tracer::when(tree_code comparison, tree left, tree right, const std::function<void()> &then) {
  gassign *test = gimple_build_assign(make_ssa_name(boolean_type_node), comparison, left, right);
  add(test);
  then();
  guarded.push_back({test, gimple_seq_last_stmt(code)});
}

gimple_seq Tracer::take() { return std::exchange(code, nullptr); }

void Tracer::place_before(gimple *stmt) {
  gimple_stmt_iterator at = gsi_for_stmt(stmt);
  gimple_seq_set_location(code, gimple_location(stmt));
  gsi_insert_seq_before(&at, take(), GSI_SAME_STMT);
}

void Tracer::place_after(gimple *stmt) {
  gimple_stmt_iterator at = gsi_for_stmt(stmt);
  gimple_seq_set_location(code, gimple_location(stmt));
  if (!stmt_ends_bb_p(stmt))
    gsi_insert_seq_after(&at, take(), GSI_SAME_STMT);
  else if (edge onward = find_fallthru_edge(gimple_bb(stmt)->succs))
    place_on(onward, gimple_location(stmt));
}

void Tracer::place_at_end(basic_block bb) {
  gimple_stmt_iterator last = gsi_last_bb(bb);
  if (!gsi_end_p(last) && stmt_ends_bb_p(gsi_stmt(last)))
    place_before(gsi_stmt(last));
  else
    gsi_insert_seq_after(&last, take(), GSI_NEW_STMT);
}

void Tracer::place_on(edge e, location_t where) {
  gimple_seq_set_location(code, where);
  gsi_insert_seq_on_edge(e, take());
}

void Tracer::finish() {
  gsi_commit_edge_inserts();
  for (auto [test, last] : guarded)
    guard(test, last);
}

} // namespace swrun::meter

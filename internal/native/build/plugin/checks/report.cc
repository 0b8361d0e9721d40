// Plans the checks of a function, and builds the calls with which they report.
#include "checks.h"

namespace swrun::checks {
namespace {

tree callees[callee_count];
std::vector<Json> marked;        // a marker's argument is an index in here
std::set<unsigned> cpe_functions; // by DECL_UID

// The metering takes a function whose name begins like a builtin's for a few instructions: here none.
tree declare(Callee which) {
  const char *names[] = {"__builtin_swrun_marker",
                         "swrun_fresh", "swrun_unset_use", "swrun_mistake", "swrun_if_outside"};
  tree word = size_type_node, more = which == marker ? NULL_TREE : word;
  tree function = build_fn_decl(names[which], build_function_type_list(void_type_node, word, more, more, NULL_TREE));
  DECL_IGNORED_P(function) = 1;
  SET_DECL_ASSEMBLER_NAME(function, DECL_NAME(function));
  DECL_ATTRIBUTES(function) = tree_cons(get_identifier("leaf"), NULL_TREE, NULL_TREE);
  // A report stays where it is, but hinders nothing that is done with memory.
  DECL_LOOPING_CONST_OR_PURE_P(function) = which != fresh;
  DECL_PURE_P(function) = which == unset_use;
  TREE_READONLY(function) = which != fresh && which != unset_use;
  return function;
}

tree declaration(Callee which) {
  if (!callees[which])
    callees[which] = declare(which);
  return callees[which];
}

void plan_marker(Plan &plan, gimple *stmt) {
  plan.edits.push_back([=](Tracer &tracer) {
    if (tree index = gimple_call_arg(stmt, 0); tree_fits_uhwi_p(index)) {
      call(tracer, mistake, marked.at(tree_to_uhwi(index)));
      tracer.place_before(stmt);
    }
    gimple_stmt_iterator at = gsi_for_stmt(stmt);
    gsi_remove(&at, true);
  });
}

} // namespace

Json describe(const char *kind, location_t where, const std::string &variable) {
  expanded_location line = meter::users_line(where);
  return Json().text("kind", kind).text("file", line.file ? line.file : "").number("line", line.line)
      .text("variable", variable);
}

void call(Tracer &tracer, Callee callee, const Json &description, tree first, tree second) {
  tree text = tracer.word(meter::description_of(description.str()));
  first = tracer.word(first);
  second = tracer.word(second);
  tracer.add(gimple_build_call(declaration(callee), 3, text, first, second));
}

// A marker stands, from before the optimiser, where it is a mistake to arrive.
gimple *build_marker(const Json &description, location_t where) {
  gimple *stmt = gimple_build_call(declaration(marker), 1, build_int_cst(size_type_node, marked.size()));
  gimple_set_location(stmt, where);
  marked.push_back(description);
  return stmt;
}

bool is_marker(gimple *stmt) {
  return callees[marker] && is_gimple_call(stmt) && gimple_call_fndecl(stmt) == callees[marker];
}

bool runs_on_cpes(tree function) {
  return cpe_functions.count(DECL_UID(function)) || cpe_functions.count(DECL_UID(DECL_ORIGIN(function)));
}

// Less the suffix of the compiler's copies and parts.
std::string plain_name(tree identifier) {
  std::string name = identifier ? IDENTIFIER_POINTER(identifier) : "";
  return name.substr(0, name.find_first_of(".$"));
}

void for_each_statement(const std::function<void(gimple *)> &visit) {
  basic_block bb;
  FOR_EACH_BB_FN(bb, cfun)
    for (gimple *stmt : meter::statements_of(bb))
      visit(stmt);
}

} // namespace swrun::checks

// The checks' edits come first, while every statement is still in its place.
void swrun::meter::plan_checks(Plan &plan) {
  using namespace checks;
  Plan checked;
  calculate_dominance_info(CDI_DOMINATORS);
  if (!cfun->calls_setjmp) {
    plan_bounds(checked);
    if (runs_on_cpes(current_function_decl)) {
      plan_unset(checked);
      plan_fresh(checked);
    }
  }
  if (runs_on_cpes(current_function_decl))
    list_arrays();
  for_each_statement([&](gimple *stmt) {
    if (is_marker(stmt))
      plan_marker(checked, stmt);
  });
  plan.edits.insert(plan.edits.begin(), checked.edits.begin(), checked.edits.end());
}

void swrun::check_for_unset_values(const Symbols &cpe_code) {
  for (symtab_node *symbol : cpe_code)
    checks::cpe_functions.insert(DECL_UID(symbol->decl));
}

void swrun::register_checks(const char *plugin_name) {
  using namespace checks;
  static const ggc_root_tab roots[] = {
      {callees, callee_count, sizeof(tree), &gt_ggc_mx_tree_node, &gt_pch_nx_tree_node}, LAST_GGC_ROOT_TAB};
  register_callback(plugin_name, PLUGIN_REGISTER_GGC_ROOTS, nullptr, const_cast<ggc_root_tab *>(roots));
  register_clauses(plugin_name);
  register_never_set(plugin_name);
}

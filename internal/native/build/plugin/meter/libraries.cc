// Brackets each call that may leave the code which swrun compiled. Only the
// running program can tell, so the glue asks the simulator once for each
// callee, and writes the records of those that are a library's.
#include "meter.h"

namespace swrun::meter {
namespace {

constexpr unsigned most_arguments = 20; // LAPACK's longest lists that matter

// These are always the glue's, and some are too frequent to be worth a question.
bool is_runtime(const std::string &name) {
  for (const char *prefix : {"swrun_", "GOMP_", "omp_", "athread_", "CRTS_"})
    if (name.rfind(prefix, 0) == 0)
      return true;
  return false;
}

bool may_reach_library(gcall *call) {
  tree callee = gimple_call_fndecl(call);
  return !gimple_call_noreturn_p(call) && (!callee || (DECL_EXTERNAL(callee) && !is_runtime(symbol_of(callee))));
}

tree target_of(gcall *call) {
  tree function = gimple_call_fn(call);
  return TREE_CODE(function) == OBJ_TYPE_REF ? OBJ_TYPE_REF_EXPR(function) : function;
}

// A result that the program ignores may still say how much was done.
tree result_of(gcall *call) {
  tree type = gimple_call_return_type(call);
  if (!gimple_call_lhs(call) && (INTEGRAL_TYPE_P(type) || POINTER_TYPE_P(type))) {
    gimple_call_set_lhs(call, make_ssa_name(type, call));
    update_stmt(call);
  }
  return as_word(gimple_call_lhs(call));
}

gcall *call_glue(Tracer &tracer, RuntimeDecl function, const std::vector<tree> &words) {
  auto_vec<tree> arguments;
  for (tree word : words)
    arguments.safe_push(tracer.word(word));
  gcall *call = gimple_build_call_vec(runtime_decl(function), arguments);
  tracer.add(call);
  return call;
}

} // namespace

void plan_library_call(Plan &plan, gcall *call) {
  if (!may_reach_library(call))
    return;
  unsigned count = std::min(gimple_call_num_args(call), most_arguments);
  std::vector<std::string> variables;
  for (unsigned i = 0; i < count; i++)
    variables.push_back(argument_name(call, gimple_call_arg(call, i)));
  std::string site = site_at("library", location_of(call), gimple_bb(call)->loop_father)
                         .text("callee", callee_of(call))
                         .number("count", count)
                         .list("variables", variables)
                         .flag("calls", true)
                         .list("callFrames", frames_at(location_of(call)))
                         .str();
  plan.edits.push_back([=](Tracer &tracer) {
    tree mode = make_ssa_name(size_type_node);
    gimple_call_set_lhs(call_glue(tracer, library_mode_decl, {description_of(site), target_of(call)}), mode);
    tracer.when(NE_EXPR, mode, build_zero_cst(size_type_node), [&] {
      std::vector<tree> words = {description_of(site), mode, target_of(call), size_int(count)};
      for (unsigned i = 0; i < count; i++)
        words.push_back(as_word(gimple_call_arg(call, i)));
      call_glue(tracer, enter_library_decl, words);
    });
    tracer.place_before(call);
    if (stmt_ends_bb_p(call) && !find_fallthru_edge(gimple_bb(call)->succs))
      return;
    tree result = result_of(call);
    tracer.when(NE_EXPR, mode, build_zero_cst(size_type_node),
                [&] { call_glue(tracer, leave_library_decl, {description_of(site), mode, result}); });
    tracer.place_after(call);
  });
}

// The chip has no floating point wider than a double: its long double is a quad too, made of integer instructions.
bool is_software_float(gimple *stmt) {
  for (unsigned i = 0; i < gimple_num_ops(stmt); i++) {
    tree operand = gimple_op(stmt, i);
    tree type = operand && TREE_TYPE(operand) ? TREE_TYPE(operand) : void_type_node;
    if (TREE_CODE(type) == COMPLEX_TYPE)
      type = TREE_TYPE(type);
    if (SCALAR_FLOAT_TYPE_P(type) && TYPE_PRECISION(type) > TYPE_PRECISION(double_type_node))
      return true;
  }
  return false;
}

const char *in_software(const char *kind) {
  if (is_among("add select convert", kind))
    return "quadadd";
  if (is_among("exp log pow trig", kind))
    return "quadmath";
  for (const char *quad : {"quadmul", "quadfma", "quaddiv", "quadsqrt"})
    if (!strcmp(kind, quad + strlen("quad")))
      return quad;
  return kind;
}

} // namespace swrun::meter

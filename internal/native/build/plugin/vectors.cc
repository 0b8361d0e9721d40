// What the vendor's compiler knows of vectors, and GCC for the host does not.
#include "plugin.h"

#include "calls.h"
#include "stor-layout.h"

// The C front end's, and so absent from the Fortran compiler.
__attribute__((weak)) tree c_fully_fold(tree, bool, bool *, bool);

namespace swrun {
namespace {

constexpr unsigned beyond_host_builtins = 1 << 20;

bool has_simd_header;

tree note_instruction(tree *, tree, tree, int, bool *) {
  has_simd_header = true;
  return NULL_TREE;
}

void register_instruction_attribute(void *, void *) {
  static const attribute_spec spec = {"swrun_instruction", 1, 1, true, false, false, false, note_instruction, nullptr};
  register_attribute(&spec);
}

tree folded(tree expr) {
  bool is_constant = true;
  return c_fully_fold(expr, false, &is_constant, false);
}

// In C, a cast fills a vector with a scalar, and converts floats and doubles by value.
tree convert_to_vector_type(tree type, tree expr) {
  tree from = TREE_TYPE(expr);
  if (!has_simd_header || !lang_GNU_C() || !VECTOR_TYPE_P(type))
    return NULL_TREE;
  if (INTEGRAL_TYPE_P(from) || SCALAR_FLOAT_TYPE_P(from)) {
    if (tree_int_cst_equal(TYPE_SIZE(type), TYPE_SIZE(from)))
      return NULL_TREE;
    tree lane = fold(convert(TREE_TYPE(type), folded(expr)));
    return build_vector_from_val(type, CONSTANT_CLASS_P(lane) ? lane : save_expr(lane));
  }
  if (VECTOR_FLOAT_TYPE_P(type) && VECTOR_FLOAT_TYPE_P(from) &&
      known_eq(TYPE_VECTOR_SUBPARTS(type), TYPE_VECTOR_SUBPARTS(from)) &&
      !tree_int_cst_equal(TYPE_SIZE(type), TYPE_SIZE(from)))
    return build_call_expr_internal_loc(input_location, IFN_VEC_CONVERT, type, 1, folded(expr));
  return NULL_TREE;
}

const char *(*host_invalid_binary_op)(int, const_tree, const_tree);

// GCC would shift each lane. The driver answers this message with a call.
const char *refuse_lanewise_shift(int code, const_tree left, const_tree right) {
  bool is_wide_integer = has_simd_header && VECTOR_INTEGER_TYPE_P(left) && TYPE_PRECISION(TREE_TYPE(left)) == 64;
  if (is_wide_integer && (code == LSHIFT_EXPR || code == RSHIFT_EXPR))
    return "a shift of a whole int256 or int512 needs -msimd and a scalar count";
  return host_invalid_binary_op(code, left, right);
}

alias_set_type (*language_alias_set)(tree);

// The classes of simd.h may alias anything. Unless GCC believes that of every
// access to one, it will not keep an array of them in registers.
alias_set_type alias_set_of(tree t) {
  tree name =
      has_simd_header && TREE_CODE(t) == COMPONENT_REF ? TYPE_IDENTIFIER(DECL_CONTEXT(TREE_OPERAND(t, 1))) : NULL_TREE;
  return name && id_equal(name, "swrun_vector") ? 0 : language_alias_set(t);
}

// GCC unrolls and inlines by what it takes code to cost. For it to keep a
// block of accumulators in registers, a vector must count as one register,
// and an operation of simd.h as one instruction, as a target's built-ins do.
machine_mode whole_vector_mode(scalar_mode lane) {
  return mode_for_vector(lane, 64 / GET_MODE_SIZE(lane)).else_mode(word_mode);
}

rtx (*host_expand_builtin)(tree, rtx, rtx, machine_mode, int);

rtx expand_instruction(tree call, rtx target, rtx subtarget, machine_mode mode, int ignore) {
  if (instruction_chain(get_callee_fndecl(call)))
    return expand_call(call, target, ignore);
  return host_expand_builtin(call, target, subtarget, mode, ignore);
}

void count_as_the_chip_does(void *, void *) {
  if (!has_simd_header)
    return;
  targetm.vectorize.preferred_simd_mode = whole_vector_mode;
  host_expand_builtin = std::exchange(targetm.expand_builtin, expand_instruction);
  targetm.fold_builtin = [](tree, int, tree *, bool) { return NULL_TREE; };
  targetm.gimple_fold_builtin = [](gimple_stmt_iterator *) { return false; };
  unsigned code = beyond_host_builtins; // GCC takes two of one code to be the same function
  cgraph_node *function;
  FOR_EACH_FUNCTION(function)
    if (instruction_chain(function->decl))
      set_decl_built_in_function(function->decl, BUILT_IN_MD, code++);
}

} // namespace

const char *instruction_chain(tree function) {
  tree attribute = function ? lookup_attribute("swrun_instruction", DECL_ATTRIBUTES(function)) : NULL_TREE;
  return attribute ? TREE_STRING_POINTER(TREE_VALUE(TREE_VALUE(attribute))) : nullptr;
}

void register_vectors(const char *plugin_name) {
  targetm.convert_to_type = convert_to_vector_type;
  language_alias_set = std::exchange(lang_hooks.get_alias_set, alias_set_of);
  host_invalid_binary_op = std::exchange(targetm.invalid_binary_op, refuse_lanewise_shift);
  register_callback(plugin_name, PLUGIN_ATTRIBUTES, register_instruction_attribute, nullptr);
  register_callback(plugin_name, PLUGIN_ALL_IPA_PASSES_START, count_as_the_chip_does, nullptr);
}

} // namespace swrun

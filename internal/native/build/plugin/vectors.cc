// Has GCC optimise the vectors and operations of simd.h as it would the chip's own.
#include "plugin.h"

#include "calls.h"
#include "stor-layout.h"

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
  if (!has_simd_header && !options.vectors)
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
  register_vector_operators(plugin_name);
  language_alias_set = std::exchange(lang_hooks.get_alias_set, alias_set_of);
  register_callback(plugin_name, PLUGIN_ATTRIBUTES, register_instruction_attribute, nullptr);
  register_callback(plugin_name, PLUGIN_ALL_IPA_PASSES_START, count_as_the_chip_does, nullptr);
}

} // namespace swrun

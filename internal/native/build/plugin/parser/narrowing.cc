// The vendor's C++ converts a function template's argument to its parameter's integer type.
// GCC has since come to pass over the template if that changes the value, whatever the flags.
#include "parser.h"

namespace swrun {

// The type that all of some overloads have for an integer parameter, or null.
static tree integer_parameter(tree functions, int position) {
  if (TREE_CODE(functions) == OVERLOAD) {
    tree type = integer_parameter(OVL_FUNCTION(functions), position);
    return !OVL_CHAIN(functions) || integer_parameter(OVL_CHAIN(functions), position) == type ? type : NULL_TREE;
  }
  if (TREE_CODE(functions) != TEMPLATE_DECL)
    return NULL_TREE;
  tree parameters = DECL_INNERMOST_TEMPLATE_PARMS(functions);
  if (position >= TREE_VEC_LENGTH(parameters))
    return NULL_TREE;
  tree parameter = TREE_VALUE(TREE_VEC_ELT(parameters, position));
  bool is_integer = TREE_CODE(parameter) == PARM_DECL && TREE_CODE(TREE_TYPE(parameter)) == INTEGER_TYPE;
  return is_integer ? TYPE_MAIN_VARIANT(TREE_TYPE(parameter)) : NULL_TREE;
}

static tree cast_arguments(tree *node, int *, void *) {
  tree name = BASELINK_P(*node) ? BASELINK_FUNCTIONS(*node) : *node;
  if (TREE_CODE(name) != TEMPLATE_ID_EXPR || !TREE_OPERAND(name, 1))
    return NULL_TREE;
  tree arguments = TREE_OPERAND(name, 1);
  for (int i = 0; i < TREE_VEC_LENGTH(arguments); i++) {
    tree &argument = TREE_VEC_ELT(arguments, i);
    bool is_arithmetic = argument && (BINARY_CLASS_P(argument) || TREE_CODE(argument) == TEMPLATE_PARM_INDEX);
    if (tree type = is_arithmetic ? integer_parameter(TREE_OPERAND(name, 0), i) : NULL_TREE)
      argument = build1(CAST_EXPR, type, build_tree_list(NULL_TREE, argument));
  }
  return NULL_TREE;
}

// Only a template's body still has such names in it.
static void finish_function(void *data, void *) {
  tree function = static_cast<tree>(data);
  if (lang_GNU_CXX() && TREE_CODE(function) == FUNCTION_DECL && !DECL_IN_SYSTEM_HEADER(function))
    walk_tree_without_duplicates_1(&DECL_SAVED_TREE(function), cast_arguments, nullptr, nullptr);
}

void register_narrowing(const char *plugin_name) {
  register_callback(plugin_name, PLUGIN_FINISH_PARSE_FUNCTION, finish_function, nullptr);
}

} // namespace swrun

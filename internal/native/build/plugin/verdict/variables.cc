// Describes variables: their names in the source, where they live, and whether a clause can copy them.
#include "verdict.h"

namespace swrun::verdict {
namespace {

bool type_is_named(tree type, const char *prefix) {
  tree name = TREE_CODE(type) == RECORD_TYPE ? TYPE_IDENTIFIER(TYPE_MAIN_VARIANT(type)) : NULL_TREE;
  return name && startswith(IDENTIFIER_POINTER(name), prefix);
}

bool is_common_block(tree object) {
  return lang_GNU_Fortran() && VAR_P(object) && is_global_var(object) && TREE_CODE(TREE_TYPE(object)) == RECORD_TYPE &&
         !TYPE_NAME(TREE_TYPE(object));
}

bool is_users(tree decl) {
  return DECL_NAME(decl) && (!DECL_ARTIFICIAL(decl) || startswith(IDENTIFIER_POINTER(DECL_NAME(decl)), "__result_")) &&
         !strchr(IDENTIFIER_POINTER(DECL_NAME(decl)), '.');
}

bool is_in_inner_scope(tree decl) {
  if (!VAR_P(decl) || DECL_CONTEXT(decl) != current_function_decl)
    return false;
  if (!lang_GNU_Fortran())
    return true;
  // An implicitly typed variable counts as declared at its first use.
  for (tree outer = BLOCK_VARS(DECL_INITIAL(current_function_decl)); outer; outer = DECL_CHAIN(outer))
    if (outer == decl)
      return false;
  return true;
}

// The large arrays of a Fortran program are static, but most are as good as local.
bool is_only_mains(tree decl) {
  varpool_node *node = varpool_node::get(decl);
  if (!node || DECL_CONTEXT(decl) != current_function_decl || meter::symbol_of(current_function_decl) != "MAIN__")
    return false;
  ipa_ref *reference;
  for (unsigned i = 0; node->iterate_referring(i, reference); i++)
    if (reference->referring->decl != current_function_decl)
      return false;
  return true;
}

std::string key_of(tree decl) {
  return TREE_PUBLIC(decl) ? meter::symbol_of(decl) : options.unit + std::to_string(DECL_UID(decl));
}

Json describe_declaration(tree decl, bool named) {
  expanded_location at = expand_location(DECL_SOURCE_LOCATION(decl));
  return Json().text("name", named ? plain_name(DECL_NAME(decl)) : "").flag("nested", is_in_inner_scope(decl))
      .number("line", at.line).number("column", at.column);
}

// Whether a clause that names a pointer copies what it points to, as for a dummy argument or an automatic array.
bool stands_for_target(tree name) {
  tree type = TREE_TYPE(name);
  if (!POINTER_TYPE_P(type))
    return false;
  if (gimple_call_builtin_p(SSA_NAME_DEF_STMT(name), BUILT_IN_ALLOCA_WITH_ALIGN))
    return true;
  tree domain = TREE_CODE(TREE_TYPE(type)) == ARRAY_TYPE ? TYPE_DOMAIN(TREE_TYPE(type)) : NULL_TREE;
  bool assumed_size = domain && !TYPE_MAX_VALUE(domain);
  tree declared = SSA_NAME_VAR(name) ? TREE_TYPE(SSA_NAME_VAR(name)) : type;
  if (lang_GNU_CXX())
    return TREE_CODE(declared) == REFERENCE_TYPE && !AGGREGATE_TYPE_P(TREE_TYPE(declared)) && SSA_NAME_VAR(name) &&
           TREE_CODE(SSA_NAME_VAR(name)) == PARM_DECL;
  return lang_GNU_Fortran() && TYPE_RESTRICT(declared) && !assumed_size;
}

} // namespace

// Less what the compiler adds, as in "field.0" and "__result_f".
std::string plain_name(tree identifier) {
  std::string name = identifier ? IDENTIFIER_POINTER(identifier) : "";
  if (startswith(name.c_str(), "__result_"))
    name.erase(0, strlen("__result_"));
  return name.substr(0, name.find('.'));
}

// A variable of a common block or of a host procedure is a field to the compiler.
bool is_member_variable(tree ref) {
  return TREE_CODE(ref) == COMPONENT_REF &&
         (type_is_named(TREE_TYPE(TREE_OPERAND(ref, 0)), "FRAME") || is_common_block(TREE_OPERAND(ref, 0)));
}

// With no name, any field of an array descriptor will do.
bool is_descriptor_field(tree ref, const char *name) {
  if (!lang_GNU_Fortran() || TREE_CODE(ref) != COMPONENT_REF)
    return false;
  tree whole = TREE_TYPE(TREE_OPERAND(ref, 0)), first = TYPE_FIELDS(whole);
  bool descriptor = type_is_named(whole, "descriptor_dimension") ||
                    (type_is_named(whole, "array") && first && plain_name(DECL_NAME(first)) == "data" &&
                     POINTER_TYPE_P(TREE_TYPE(first)));
  return descriptor && (!name || plain_name(DECL_NAME(TREE_OPERAND(ref, 1))) == name);
}

Json describe_variable(tree variable) {
  Json described;
  tree object = variable, type = TREE_TYPE(variable);
  if (TREE_CODE(variable) == COMPONENT_REF) {
    tree field = TREE_OPERAND(variable, 1);
    object = TREE_OPERAND(variable, 0);
    described.text("name", plain_name(DECL_NAME(field)))
        .text("key", is_common_block(object) ? key_of(object) + "+" + std::to_string(int_byte_position(field))
                                             : options.unit + std::to_string(DECL_UID(field)));
  } else {
    described = describe_declaration(variable, is_users(variable));
    if (VAR_P(variable) && is_global_var(variable))
      described.text("key", key_of(variable)).flag("unshared", is_only_mains(variable));
  }
  return described.flag("threadprivate", VAR_P(object) && DECL_THREAD_LOCAL_P(object))
      .flag("scalar", !AGGREGATE_TYPE_P(type))
      .number("bytes", std::max<HOST_WIDE_INT>(int_size_in_bytes(type), 0));
}

Json describe_register(tree name) {
  tree decl = SSA_NAME_VAR(name), type = TREE_TYPE(name);
  bool whole = stands_for_target(name);
  Json described = decl ? describe_declaration(decl, whole || is_users(decl))
                        : Json().text("name", whole ? plain_name(SSA_NAME_IDENTIFIER(name)) : "");
  if (!decl || !is_users(decl))
    described.text("role", plain_name(SSA_NAME_IDENTIFIER(name)));
  if (whole)
    type = TREE_TYPE(type);
  return described.flag("register", true).flag("whole", whole).flag("scalar", !AGGREGATE_TYPE_P(type))
      .number("bytes", std::max<HOST_WIDE_INT>(int_size_in_bytes(type), 0));
}

} // namespace swrun::verdict

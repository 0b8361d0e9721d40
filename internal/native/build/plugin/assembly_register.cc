// Variables that stand in for the registers of an asm statement.
#include "assembly.h"

namespace swrun::assembly {

static bool is_word(tree type) {
  return (INTEGRAL_TYPE_P(type) || POINTER_TYPE_P(type)) && int_size_in_bytes(type) <= 8;
}

Register::Register(tree type) {
  HOST_WIDE_INT words = std::max<HOST_WIDE_INT>(4, CEIL(int_size_in_bytes(type), 8));
  variable = create_tmp_var(is_word(type) ? uint64_type_node : build_array_type_nelts(uint64_type_node, words));
  if (is_wide())
    SET_DECL_ALIGN(variable, std::max(DECL_ALIGN(variable), TYPE_ALIGN(type)));
}

tree Register::word() const { return is_wide() ? as(uint64_type_node) : variable; }

tree Register::as(tree type) const {
  if (!is_wide())
    return fold_convert(type, variable);
  return build2(MEM_REF, TYPE_MAIN_VARIANT(type), address(), build_int_cst(build_pointer_type(char_type_node), 0));
}

void Register::set(tree value, gimple_seq *code) const {
  tree type = TREE_TYPE(variable);
  auto assign = [&](tree to, tree from) { gimplify_and_add(build2(MODIFY_EXPR, TREE_TYPE(to), to, from), code); };
  if (is_wide())
    assign(variable, build_constructor(type, nullptr));
  if (is_word(TREE_TYPE(value)))
    assign(word(), fold_convert(uint64_type_node, value));
  else if (is_wide())
    assign(as(TREE_TYPE(value)), value);
}

tree Register::address() const {
  TREE_ADDRESSABLE(variable) = true;
  return build_fold_addr_expr(variable);
}

} // namespace swrun::assembly

// Builds the expressions and statements that instructions are made of.
#include "assembly.h"

#include "internal-fn.h"

namespace swrun::assembly {

gimple_seq output;

Core core() {
  if (!options.slave && !options.cpe_side)
    return mpe;
  return options.chip == "sw26010" ? first_cpe : second_cpe;
}

int lanes() { return core() == second_cpe ? 8 : 4; }

tree view(char letter) {
  switch (letter) {
  case 'd':
    return double_type_node;
  case 's':
    return float_type_node;
  case 'D':
  case 'S':
    return build_vector_type(view(TOLOWER(letter)), lanes());
  case 'L':
    return build_vector_type(uint64_type_node, lanes());
  case 'I':
    return build_vector_type(uint32_type_node, 2 * lanes());
  default:
    return uint64_type_node;
  }
}

void emit(gimple *statement) {
  gimple_set_location(statement, input_location);
  gimple_seq_add_stmt_without_update(&output, statement);
}

void emit(tree statement) {
  gimple_seq code = nullptr;
  gimplify_and_add(unshare_expr(statement), &code);
  for (gimple_stmt_iterator at = gsi_start(code); !gsi_end_p(at); gsi_next(&at))
    gimple_set_location(gsi_stmt(at), input_location);
  gimple_seq_add_seq_without_update(&output, code);
}

// Room for statements that are not known yet.
gbind *emit_gap() {
  gbind *gap = gimple_build_bind(NULL_TREE, nullptr, NULL_TREE);
  emit(gap);
  return gap;
}

void fill_gap(gbind *gap, const std::function<void()> &write) {
  gimple_seq outer = std::exchange(output, nullptr);
  input_location = gimple_location(gap);
  write();
  gimple_bind_set_body(gap, std::exchange(output, outer));
}

// Computes a value now, so that later statements cannot change it.
tree keep(tree expression) {
  if (CONSTANT_CLASS_P(expression))
    return expression;
  tree variable = create_tmp_reg(TYPE_MAIN_VARIANT(TREE_TYPE(expression)));
  emit(build2(MODIFY_EXPR, TREE_TYPE(variable), variable, expression));
  return variable;
}

tree word(uint64_t value) { return build_int_cstu(uint64_type_node, value); }

tree binary(tree_code code, tree a, tree b) {
  return fold_build2(code, TREE_TYPE(a), a, fold_convert(TREE_TYPE(a), b));
}

tree compare(tree_code code, tree a, tree b) {
  return fold_build2(code, boolean_type_node, a, fold_convert(TREE_TYPE(a), b));
}

tree choose(tree condition, tree a, tree b) {
  if (TREE_CODE(condition) == INTEGER_CST)
    return integer_zerop(condition) ? b : a;
  tree chosen = create_tmp_reg(TREE_TYPE(a));
  condition = keep(condition), a = keep(a), b = keep(b);
  emit(gimple_build_assign(chosen, COND_EXPR, condition, a, b));
  return chosen;
}

tree reinterpret(tree type, tree value) { return fold_build1(VIEW_CONVERT_EXPR, type, value); }

int lanes_in(tree type) { return TYPE_VECTOR_SUBPARTS(type).to_constant(); }

tree lane(tree vector, int index) {
  tree type = TREE_TYPE(TREE_TYPE(vector));
  return fold_build3(BIT_FIELD_REF, type, vector, TYPE_SIZE(type), bitsize_int(index * TYPE_PRECISION(type)));
}

// The index is taken modulo the number of lanes.
tree lane(tree vector, tree index) {
  int count = lanes_in(TREE_TYPE(vector));
  index = keep(binary(BIT_AND_EXPR, index, word(count - 1)));
  tree value = lane(vector, 0);
  for (int i = 1; i < count; i++)
    value = choose(compare(EQ_EXPR, index, word(i)), lane(vector, i), value);
  return value;
}

tree each_lane(tree type, const std::function<tree(int)> &value) {
  vec<constructor_elt, va_gc> *elements = nullptr;
  for (int i = 0; i < lanes_in(type); i++)
    CONSTRUCTOR_APPEND_ELT(elements, NULL_TREE, keep(fold_convert(TREE_TYPE(type), value(i))));
  return keep(build_constructor(type, elements));
}

tree splat(tree type, tree value) {
  return keep(build_vector_from_val(type, keep(fold_convert(TREE_TYPE(type), value))));
}

static tree convert_scalar(tree value, tree type) {
  if (FLOAT_TYPE_P(type) == FLOAT_TYPE_P(TREE_TYPE(value)))
    return fold_convert(type, value);
  if (FLOAT_TYPE_P(type))
    return fold_convert(type, reinterpret(double_type_node, value));
  return reinterpret(type, fold_convert(double_type_node, value));
}

static tree convert_vector(tree value, tree type) {
  auto by_value = [](tree from, char to) {
    return keep(build_call_expr_internal_loc(input_location, IFN_VEC_CONVERT, view(to), 1, from));
  };
  if (TREE_TYPE(value) == type)
    return value;
  if (TREE_TYPE(value) == view('S'))
    value = by_value(value, 'D');
  return type == view('S') ? by_value(reinterpret(view('D'), value), 'S') : reinterpret(type, value);
}

// A register holds floats as doubles, and a scalar in its lowest lane. A scalar leaves the other lanes as they were
// before.
tree convert(tree value, tree type, tree before) {
  bool from_vector = VECTOR_TYPE_P(TREE_TYPE(value));
  if (!VECTOR_TYPE_P(type)) {
    if (from_vector)
      value = lane(TREE_TYPE(value) == view('I') ? reinterpret(view('L'), value) : value, 0);
    return convert_scalar(value, type);
  }
  if (from_vector)
    return convert_vector(value, type);
  tree whole = type == view('I') ? view('L') : type;
  before = keep(before ? reinterpret(whole, before) : build_zero_cst(whole));
  return reinterpret(
      type, each_lane(whole, [&](int i) { return i ? lane(before, i) : convert_scalar(value, TREE_TYPE(whole)); }));
}

// It may be any object's.
tree memory_at(tree address, tree type) {
  tree any = build_pointer_type(char_type_node);
  return build2(MEM_REF, type, fold_convert(any, address), build_int_cst(any, 0));
}

tree call_of(const std::string &name, tree result, const std::vector<tree> &arguments, bool variadic) {
  std::vector<tree> types, values = arguments;
  for (tree argument : arguments)
    types.push_back(TREE_TYPE(argument));
  tree type = variadic ? build_varargs_function_type_array(result, 1, types.data())
                       : build_function_type_array(result, types.size(), types.data());
  tree callee = build_fn_decl(name.c_str(), type);
  SET_DECL_ASSEMBLER_NAME(callee, DECL_NAME(callee));
  return build_call_expr_loc_array(input_location, callee, values.size(), values.data());
}

} // namespace swrun::assembly

// Turns Fortran's vectors into GCC's. The driver has made each a structure of its
// lanes, and each operation a call of a procedure swrun_v_OPERATION_NUMBER.
#include "plugin.h"

#include "stor-layout.h"

namespace swrun {

tree fortran_vector_in(tree type) {
  tree name = options.vectors && TREE_CODE(type) == RECORD_TYPE ? TYPE_IDENTIFIER(type) : NULL_TREE;
  if (!name || !startswith(IDENTIFIER_POINTER(name), "swrun_v"))
    return NULL_TREE;
  return build_vector_type(TREE_TYPE(TYPE_FIELDS(type)), list_length(TYPE_FIELDS(type)));
}

namespace fortran_vectors {
namespace {

tree vector_at(tree address, tree type, int alignment, tree aliased) {
  tree view = build_aligned_type(type, alignment * BITS_PER_UNIT), pointer = build_pointer_type(aliased);
  return build2(MEM_REF, view, fold_convert(pointer, address), build_int_cst(pointer, 0));
}

// A structure as its vector. gfortran lays those out with less alignment than the chip's compiler.
tree unwrapped(tree value) {
  tree type = fortran_vector_in(TREE_TYPE(value));
  if (!type)
    return value;
  mark_addressable(value);
  return vector_at(build_fold_addr_expr(unshare_expr(value)), type, 1, TREE_TYPE(value));
}

// A scalar fills a vector, a vector gives a scalar its first lane, and floats and doubles convert by value.
tree converted(tree type, tree value) {
  tree from = TREE_TYPE(value);
  type = TYPE_MAIN_VARIANT(type);
  if (!VECTOR_TYPE_P(type)) {
    tree lane = TREE_TYPE(from), first = build3(BIT_FIELD_REF, lane, value, TYPE_SIZE(lane), bitsize_zero_node);
    return fold_build1(INTEGRAL_TYPE_P(type) ? FIX_TRUNC_EXPR : NOP_EXPR, type, first);
  }
  if (!VECTOR_TYPE_P(from))
    return build_vector_from_val(type, save_expr(fold_convert(TREE_TYPE(type), value)));
  if (tree_int_cst_equal(TYPE_SIZE(type), TYPE_SIZE(from)))
    return value;
  return build_call_expr_internal_loc(input_location, IFN_VEC_CONVERT, type, 1, value);
}

tree assignment(tree to, tree value) { return build2(MODIFY_EXPR, TREE_TYPE(to), to, value); }

bool is_among(const char *words, const std::string &word) {
  return (" " + std::string(words) + " ").find(" " + word + " ") != std::string::npos;
}

// What the meter takes a function of the glue's lanes.c for. The MPE's reductions are priced as in simd.h.
const char *chain_for(const std::string &operation, bool on_mpe) {
  for (auto [chain, operations] : {
           std::pair{"fma", "ma"}, {"sqrt", "sqrt"}, {"rsqrt", "rsqrt"}, {"reciprocal", "rec"}, {"minmax", "max min"},
           {"shuffle", "insert extract con shf"}, {on_mpe ? "shuffle add shuffle add" : "sum", "sum"},
           {on_mpe ? "shuffle minmax shuffle minmax" : "extreme", "largest smallest"}})
    if (is_among(operations, operation))
      return chain;
  return "select";
}

class Operation {
public:
  Operation(gcall *call, const std::string &name) : call(call), name(name) {
    for (unsigned i = 0; i < gimple_call_num_args(call); i++)
      operands.push_back(gimple_call_arg(call, i));
  }

  tree statement() {
    tree result = gimple_call_lhs(call), returned = gimple_call_return_type(call);
    if (VOID_TYPE_P(returned))
      return name == "assign" ? assign() : access();
    type = fortran_vector_in(returned) ?: fortran_vector_in(TREE_TYPE(operands[0]));
    for (tree &operand : operands)
      operand = unwrapped(operand);
    return result ? assignment(unwrapped(result), value()) : build_empty_stmt(input_location);
  }

private:
  gcall *call;
  std::string name;
  std::vector<tree> operands;
  tree type = NULL_TREE; // of the vectors

  // What the first argument, which is passed by reference, stands for.
  tree target() const {
    tree pointer = build_pointer_type(TREE_TYPE(TREE_VALUE(TYPE_ARG_TYPES(TREE_TYPE(gimple_call_fndecl(call))))));
    return unwrapped(build_simple_mem_ref(fold_convert(pointer, operands[0])));
  }

  tree assign() const {
    tree to = target();
    return assignment(to, converted(TREE_TYPE(to), unwrapped(operands[1])));
  }

  tree access() {
    bool loads = startswith(name.c_str(), "load");
    tree vector = loads ? target() : unwrapped(operands[0]), address = operands[1];
    type = TYPE_MAIN_VARIANT(TREE_TYPE(vector));
    tree lane = TREE_TYPE(type);
    int bytes = int_size_in_bytes(type);
    if (name == "loade")
      return assignment(vector, converted(type, build_simple_mem_ref(fold_convert(build_pointer_type(lane), address))));
    if (is_among("loaddown storedown", name))
      address = build2(BIT_AND_EXPR, sizetype, fold_convert(sizetype, address), size_int(-bytes));
    tree memory = vector_at(address, type, is_among("loadu storeu", name) ? int_size_in_bytes(lane) : bytes, lane);
    return loads ? assignment(vector, memory) : assignment(memory, vector);
  }

  tree operand(int n) const { return converted(type, operands[n]); }
  tree negated(int n) const { return build1(NEGATE_EXPR, type, operand(n)); }

  tree value() {
    for (auto [arithmetic, code] :
         {std::pair{"add", PLUS_EXPR}, {"sub", MINUS_EXPR}, {"mul", MULT_EXPR}, {"div", RDIV_EXPR}})
      if (name == arithmetic)
        return build2(code, type, operand(0), operand(1));
    if (is_among("same negate", name))
      return name == "same" ? operand(0) : negated(0);
    if (is_among("eq ne lt le", name))
      return instruction(name, {operand(0), operand(1)});
    if (is_among("gt ge", name))
      return instruction(name == "gt" ? "lt" : "le", {operand(1), operand(0)});
    if (is_among("ms nma nms", name))
      return instruction("ma", {name == "ms" ? operand(0) : negated(0), operand(1),
                                name == "nma" ? operand(2) : negated(2)});
    if (ISDIGIT(name.back()))
      return moved_lanes();
    return name == "list" ? list() : name == "shf" ? shuffle() : instruction(name, operands);
  }

  tree list() const {
    vec<constructor_elt, va_gc> *lanes = nullptr;
    for (tree lane : operands)
      CONSTRUCTOR_APPEND_ELT(lanes, NULL_TREE, fold_convert(TREE_TYPE(type), lane));
    return build_constructor(type, lanes);
  }

  // The lanes of upN and downN lie across the vector and one of zeros.
  tree moved_lanes() const {
    int by = name.back() - '0', lane_bytes = int_size_in_bytes(TREE_TYPE(type));
    tree zeros = build_zero_cst(type);
    if (startswith(name.c_str(), "down"))
      return instruction("con", {operand(0), zeros, size_int(by * lane_bytes)});
    return instruction("con", {zeros, operand(0), size_int((4 - by) * lane_bytes)});
  }

  tree shuffle() {
    tree given = std::exchange(type, build_vector_type(double_type_node, 8));
    tree selector = vector_at(operands[2], type, int_size_in_bytes(type), char_type_node);
    return converted(given, instruction("shf", {operand(0), operand(1), selector}));
  }

  tree instruction(const std::string &operation, std::vector<tree> arguments) const {
    int lanes = TYPE_VECTOR_SUBPARTS(type).to_constant();
    std::string symbol = "swrun_lanes_" + operation + "_v" + std::to_string(lanes) + "real" +
                         std::to_string(int_size_in_bytes(TREE_TYPE(type)));
    std::vector<tree> types;
    for (tree argument : arguments)
      types.push_back(TYPE_MAIN_VARIANT(TREE_TYPE(argument)));
    tree result = is_among("sum largest smallest extract", operation) ? TREE_TYPE(type) : type;
    tree function = build_fn_decl(symbol.c_str(), build_function_type_array(result, types.size(), types.data()));
    SET_DECL_ASSEMBLER_NAME(function, DECL_NAME(function));
    TREE_READONLY(function) = DECL_IGNORED_P(function) = true;
    add_attribute(function, "swrun_instruction", chain_for(operation, lanes == 4));
    return build_call_expr_loc_array(input_location, function, arguments.size(), arguments.data());
  }
};

std::string callee_name(gimple *statement) {
  tree callee = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
  return callee && DECL_NAME(callee) ? IDENTIFIER_POINTER(DECL_NAME(callee)) : "";
}

// Null if the statement is to stay.
tree replacement_for(gimple *statement) {
  constexpr char prefix[] = "swrun_v_";
  if (std::string callee = callee_name(statement); startswith(callee.c_str(), prefix)) {
    callee.erase(0, strlen(prefix));
    return Operation(as_a<gcall *>(statement), callee.substr(0, callee.find('_'))).statement();
  }
  if (!gimple_assign_single_p(statement) || !fortran_vector_in(TREE_TYPE(gimple_assign_lhs(statement))) ||
      TREE_CODE(gimple_assign_rhs1(statement)) == CONSTRUCTOR)
    return NULL_TREE;
  return assignment(unwrapped(gimple_assign_lhs(statement)), unwrapped(gimple_assign_rhs1(statement)));
}

// gfortran writes a structure field by field, and the vendor's Fortran prints the highest lane first.
class Printing {
public:
  void follow(gimple *statement) {
    constexpr int list_format = 1 << 7, has_format = 1 << 12; // of libgfortran's flags
    tree to = gimple_assign_single_p(statement) ? gimple_assign_lhs(statement) : NULL_TREE;
    if (to && TREE_CODE(to) == COMPONENT_REF && id_equal(DECL_NAME(TREE_OPERAND(to, 1)), "flags") &&
        TREE_CODE(gimple_assign_rhs1(statement)) == INTEGER_CST)
      formatted = TREE_INT_CST_LOW(gimple_assign_rhs1(statement)) & (list_format | has_format);
    if (std::string callee = callee_name(statement); startswith(callee.c_str(), "_gfortran_st_"))
      printing = formatted && callee == "_gfortran_st_write";
    for (unsigned i = 0; printing && gimple_has_ops(statement) && i < gimple_num_ops(statement); i++)
      if (tree operand = gimple_op(statement, i); operand && TREE_CODE(operand) == ADDR_EXPR)
        gimple_set_op(statement, i, mirrored(operand));
  }

private:
  bool formatted = false, printing = false;

  static tree mirrored(tree address) {
    tree lane = TREE_OPERAND(address, 0);
    if (TREE_CODE(lane) != COMPONENT_REF || !fortran_vector_in(TREE_TYPE(TREE_OPERAND(lane, 0))))
      return address;
    address = unshare_expr(address);
    tree &field = TREE_OPERAND(TREE_OPERAND(address, 0), 1);
    field = chain_index(list_length(field) - 1, TYPE_FIELDS(DECL_CONTEXT(field)));
    return address;
  }
};

void align_locals(gimple *statement) {
  constexpr int vector_bits = 512;
  if (gbind *scope = dyn_cast<gbind *>(statement))
    for (tree variable = gimple_bind_vars(scope); variable; variable = DECL_CHAIN(variable))
      if (VAR_P(variable) && !DECL_HAS_VALUE_EXPR_P(variable))
        align_address(variable);
  if (gimple_call_builtin_p(statement, BUILT_IN_ALLOCA_WITH_ALIGN))
    gimple_call_set_arg(statement, 1, build_int_cst(size_type_node, vector_bits));
}

tree lower_statement(gimple_stmt_iterator *at, bool *handled, walk_stmt_info *walk) {
  gimple *statement = gsi_stmt(*at);
  *handled = !gimple_has_substatements(statement);
  align_locals(statement);
  static_cast<Printing *>(walk->info)->follow(statement);
  location_t location = std::exchange(input_location, gimple_location(statement));
  if (tree replacement = replacement_for(statement)) {
    push_gimplify_context();
    gimple_seq code = nullptr;
    gimplify_and_add(replacement, &code);
    annotate_all_with_location(code, input_location);
    gbind *scope = gimple_build_bind(NULL_TREE, code, NULL_TREE);
    pop_gimplify_context(scope);
    gsi_replace(at, scope, false);
  }
  input_location = location;
  return NULL_TREE;
}

const pass_data lowering_data = {
    GIMPLE_PASS, "swrun-fortran-vectors", OPTGROUP_NONE, TV_NONE, PROP_gimple_any, 0, 0, 0, 0};

struct Lowering : gimple_opt_pass {
  Lowering() : gimple_opt_pass(lowering_data, g) {}

  unsigned execute(function *function) override {
    gimple_seq body = gimple_body(function->decl);
    Printing printing;
    walk_stmt_info walk = {};
    walk.info = &printing;
    walk_gimple_seq_mod(&body, lower_statement, nullptr, &walk);
    gimple_set_body(function->decl, body);
    return 0;
  }
};

} // namespace
} // namespace fortran_vectors

void register_fortran_vectors(const char *plugin_name) {
  if (!options.vectors && options.aligned.empty())
    return;
  warn_psabi = false; // the chip's vectors are wider than the host's, and gfortran has no flag for this
  register_pass_info where = {new fortran_vectors::Lowering, "omplower", 1, PASS_POS_INSERT_BEFORE};
  register_callback(plugin_name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &where);
}

} // namespace swrun

// The casts and operators that the vendor's C has for vectors, where GCC's differ.
// In C++ the classes of simd.h have the same rules.
#include "plugin.h"

// The C front end's, and so absent from the Fortran compiler.
__attribute__((weak)) tree c_fully_fold(tree, bool, bool *, bool);

namespace swrun {
namespace {

// The types of simd.h, by their lanes.
using VectorShape = std::tuple<machine_mode, bool, HOST_WIDE_INT>;
std::map<VectorShape, std::string> vector_names;

VectorShape vector_shape(const_tree type) {
  return {TYPE_MODE(TREE_TYPE(type)), bool(TYPE_UNSIGNED(TREE_TYPE(type))), int_size_in_bytes(type)};
}

tree note_vector_type(tree *node, tree, tree arguments, int, bool *dropped) {
  vector_names[vector_shape(TREE_TYPE(*node))] = TREE_STRING_POINTER(TREE_VALUE(arguments));
  *dropped = true;
  return NULL_TREE;
}

// "" for any other type.
std::string vector_name(const_tree type) {
  auto found = VECTOR_TYPE_P(type) ? vector_names.find(vector_shape(type)) : vector_names.end();
  return found == vector_names.end() ? "" : found->second;
}

bool has_second_chips_vectors() { return options.chip != "sw26010"; }

bool is_number(const_tree type) { return INTEGRAL_TYPE_P(type) || SCALAR_FLOAT_TYPE_P(type); }

// The SW26010pro's int256 is one signed number. Its other types are lanes.
bool is_one_number(const_tree type) { return has_second_chips_vectors() && vector_name(type) == "int256"; }

bool has_wide_lanes(const_tree type) {
  return VECTOR_INTEGER_TYPE_P(type) && TYPE_PRECISION(TREE_TYPE(type)) == 64 && !vector_name(type).empty();
}

tree fully_folded(tree expr) {
  bool is_constant = true;
  return c_fully_fold(expr, false, &is_constant, false);
}

tree vector_from_number(tree type, tree expr) {
  tree low = fold(convert(TREE_TYPE(type), fully_folded(expr)));
  low = CONSTANT_CLASS_P(low) ? low : save_expr(low);
  if (!is_one_number(type))
    return build_vector_from_val(type, low);
  tree sign = fold_build2(RSHIFT_EXPR, TREE_TYPE(low), low, build_int_cst(integer_type_node, 63));
  tree lanes = build_constructor_va(type, 4, NULL_TREE, low, NULL_TREE, sign, NULL_TREE, sign, NULL_TREE, sign);
  return CONSTANT_CLASS_P(low) ? build_vector_from_ctor(type, CONSTRUCTOR_ELTS(lanes)) : lanes;
}

// Null if the bits are to be kept, as GCC would.
tree vector_from_vector(tree type, tree expr) {
  tree from = TREE_TYPE(expr);
  std::string source = vector_name(from), target = vector_name(type);
  if (maybe_ne(TYPE_VECTOR_SUBPARTS(type), TYPE_VECTOR_SUBPARTS(from)) || source == target)
    return NULL_TREE;
  if (VECTOR_FLOAT_TYPE_P(type) != VECTOR_FLOAT_TYPE_P(from)) {
    if (known_eq(TYPE_VECTOR_SUBPARTS(type), 4u))
      return NULL_TREE;
    if (source != "int512" && (source != "doublev8" || target != "int512")) {
      error("no conversion from %s to %s is published; go through %<int512%> and %<doublev8%> for the values, or "
            "through %<intv16%> for the bits", source.c_str(), target.c_str());
      return error_mark_node;
    }
  } else if (!VECTOR_FLOAT_TYPE_P(type)) {
    return NULL_TREE;
  }
  return build_call_expr_internal_loc(input_location, IFN_VEC_CONVERT, type, 1, fully_folded(expr));
}

tree convert_as_the_vendor_does(tree type, tree expr) {
  tree from = TREE_TYPE(expr);
  bool to_vector = !vector_name(type).empty(), from_vector = !vector_name(from).empty();
  if (to_vector && from_vector)
    return vector_from_vector(type, expr);
  if (to_vector && is_number(from) && !tree_int_cst_equal(TYPE_SIZE(type), TYPE_SIZE(from)))
    return vector_from_number(type, expr);
  if (from_vector && is_number(type) && !tree_int_cst_equal(TYPE_SIZE(type), TYPE_SIZE(from))) {
    tree lane = TREE_TYPE(from);
    return convert(type, build3(BIT_FIELD_REF, lane, fully_folded(expr), TYPE_SIZE(lane), bitsize_zero_node));
  }
  return NULL_TREE;
}

// GCC has no hook to replace an operator. The driver answers this error with the call.
const char *ask_for_call(const std::string &function) {
  static std::string message;
  message = "this operator on vectors needs -msimd, which makes it a call of " + function;
  return message.c_str();
}

const char *refuse_whole_shift(int code, const_tree type) {
  if (int_size_in_bytes(type) == 64)
    return "no shift operator is published for an int512; use simd_sllx or simd_srlx";
  if (code == RSHIFT_EXPR && is_one_number(type))
    return ">> is published only for a uint256; cast to that, or use simd_srlow";
  std::string function = code == LSHIFT_EXPR ? "swrun_shift_left" : "swrun_shift_right";
  return ask_for_call(TYPE_UNSIGNED(type) ? function + "_unsigned" : function);
}

const char *refuse_comparison(int code, const_tree left, const_tree right) {
  bool right_decides = !vector_name(right).empty() && (vector_name(left).empty() || TYPE_UNSIGNED(right) ||
                                                       int_size_in_bytes(right) > int_size_in_bytes(left));
  const_tree type = right_decides ? right : left;
  const char *name = code == EQ_EXPR ? "equal" : code == LE_EXPR ? "at_most" : code == LT_EXPR ? "less" : nullptr;
  if (!name || has_wide_lanes(type))
    return "only ==, <= and < are published for vectors, and none of them for an int256 or int512";
  return ask_for_call(std::string("swrun_") + name + "_" + vector_name(type));
}

// simd_loade carries this attribute. Its argument says whether the vendor's guide lacks that form.
// A warning would be lost in preprocessed text, where the macro's words count as a system header's.
tree remark_on_loade(tree *, tree, tree arguments, int, bool *dropped) {
  static bool said;
  *dropped = true;
  if (!inhibit_warnings && integer_nonzerop(TREE_VALUE(arguments)) && !std::exchange(said, true))
    inform(expansion_point_location(input_location),
           "by the guide to the SW26010pro, CPEs have %<simd_loade%> only for halves; assign the scalar instead");
  return NULL_TREE;
}

const char *(*host_invalid_binary_op)(int, const_tree, const_tree);

const char *refuse_operator(int code, const_tree left, const_tree right) {
  if (vector_name(left).empty() && vector_name(right).empty())
    return host_invalid_binary_op(code, left, right);
  if (TREE_CODE_CLASS(tree_code(code)) == tcc_comparison)
    return refuse_comparison(code, left, right);
  if ((code == LSHIFT_EXPR || code == RSHIFT_EXPR) && has_wide_lanes(left))
    return refuse_whole_shift(code, left);
  if ((is_one_number(left) && is_number(right)) || (is_number(left) && is_one_number(right)))
    return "whether a scalar beside an int256 fills its lanes is not published; cast it to int256, or use "
           "simd_set_int256";
  return nullptr;
}

} // namespace

void register_vector_operators(const char *plugin_name) {
  static const attribute_spec spec = {"swrun_vector", 1, 1, true, false, false, false, note_vector_type, nullptr};
  static const attribute_spec loade = {"swrun_loade", 1, 1, true, false, false, false, remark_on_loade, nullptr};
  register_callback(plugin_name, PLUGIN_ATTRIBUTES, [](void *, void *) { register_attribute(&spec); }, nullptr);
  register_callback(plugin_name, PLUGIN_ATTRIBUTES, [](void *, void *) { register_attribute(&loade); }, nullptr);
  targetm.convert_to_type = convert_as_the_vendor_does;
  host_invalid_binary_op = std::exchange(targetm.invalid_binary_op, refuse_operator);
}

} // namespace swrun

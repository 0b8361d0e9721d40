// Vectors that the source itself uses. The pass sees them whole, before GCC
// cuts them down to what the host has.
#include "meter.h"

namespace swrun::meter {
namespace {

using Instructions = std::vector<const char *>;

Instructions split_chain(const char *chain) {
  Instructions kinds;
  std::istringstream words(chain);
  for (std::string word; words >> word;)
    kinds.push_back(IDENTIFIER_POINTER(get_identifier(word.c_str())));
  return kinds;
}

// One instruction fills all lanes with a register, or with a load. Other lanes are put in one by one.
Instructions build_vector(tree lanes) {
  if (tree all = uniform_vector_p(lanes)) {
    bool loaded = TREE_CODE(all) == SSA_NAME && gimple_assign_load_p(SSA_NAME_DEF_STMT(all));
    return loaded ? Instructions{} : Instructions{"shuffle"};
  }
  return Instructions(std::max<size_t>(CONSTRUCTOR_NELTS(lanes), 2) - 1, "shuffle");
}

// A register holds floats as doubles, so a change of precision is no instruction.
bool changes_precision(gimple *stmt) {
  tree result = gimple_get_lhs(stmt);
  return result && VECTOR_FLOAT_TYPE_P(TREE_TYPE(result)) && VECTOR_FLOAT_TYPE_P(TREE_TYPE(gimple_call_arg(stmt, 0)));
}

// A multiply-add negates its operands as it goes.
bool negates_for_multiply_add(gimple *stmt) {
  if (!is_gimple_assign(stmt) || gimple_assign_rhs_code(stmt) != NEGATE_EXPR ||
      TREE_CODE(gimple_assign_lhs(stmt)) != SSA_NAME)
    return false;
  imm_use_iterator uses;
  use_operand_p use;
  FOR_EACH_IMM_USE_FAST(use, uses, gimple_assign_lhs(stmt))
    if (!is_gimple_debug(USE_STMT(use)) && !is_multiply_add(USE_STMT(use)))
      return false;
  return true;
}

const char *chain_of(gimple *stmt) {
  return is_gimple_call(stmt) ? instruction_chain(gimple_call_fndecl(stmt)) : nullptr;
}

} // namespace

// The type itself if it is a vector, or the vector that a class of simd.h or a structure of Fortran wraps.
tree vector_in(tree type) {
  if (TREE_CODE(type) != RECORD_TYPE)
    return VECTOR_TYPE_P(type) ? type : NULL_TREE;
  if (tree vector = fortran_vector_in(type))
    return vector;
  tree field = first_field(type);
  bool fills = field && TYPE_SIZE(type) && VECTOR_TYPE_P(TREE_TYPE(field)) &&
               tree_int_cst_equal(DECL_SIZE(field), TYPE_SIZE(type));
  return fills ? TREE_TYPE(field) : NULL_TREE;
}

// A lane is 64 bits of a register: it holds a double, a float, two ints or four halves.
int lanes_of(tree type) {
  tree vector = vector_in(type);
  if (!vector)
    return 0;
  bool has_floats = TYPE_MODE(TREE_TYPE(vector)) == SFmode;
  return CEIL(int_size_in_bytes(vector), has_floats ? 4 : 8);
}

// Whether it is the type through which simd_loadu and simd_storeu reach memory.
// Fortran's variables claim no alignment here, but have it on the chip.
bool may_be_misaligned(tree type) {
  bool is_variable = lang_GNU_Fortran() && (!VECTOR_TYPE_P(type) || TYPE_ALIGN_UNIT(type) == 1);
  return !is_variable && vector_in(type) && TYPE_ALIGN_UNIT(type) < int_size_in_bytes(type);
}

// A scalar that the SW26010pro's CPEs reach through a pointer must be aligned to its size.
// Where GCC knows that it may not be, as in a packed structure, the vendor's GCC moves it in parts.
static HOST_WIDE_INT scalar_alignment_needed(tree ref) {
  HOST_WIDE_INT size = int_size_in_bytes(TREE_TYPE(ref));
  if (!options.slave || options.chip == "sw26010" || lang_GNU_Fortran() || !is_gimple_reg_type(TREE_TYPE(ref)) ||
      (size != 2 && size != 4 && size != 8) || contains_bitfld_component_ref_p(ref))
    return 0;
  tree base = get_base_address(ref);
  bool is_sure = DECL_P(base) && get_object_alignment(base) >= size * BITS_PER_UNIT;
  return !is_sure && get_object_alignment(ref) >= size * BITS_PER_UNIT ? size : 0;
}

// What the address of a load or store must be a multiple of on a CPE; 0 if it may be any.
HOST_WIDE_INT alignment_needed(tree ref) {
  tree type = TREE_TYPE(ref);
  if (!vector_in(type))
    return scalar_alignment_needed(ref);
  return TYPE_ALIGN_UNIT(type) > 1 ? TYPE_ALIGN_UNIT(type) : 0;
}

bool has_doubles(tree vector) { return TYPE_MODE(TREE_TYPE(TREE_TYPE(vector))) == DFmode; }

// A statement's result, or the vector that an instruction makes a scalar of, or the halves that it widens.
tree widest_value(gimple *stmt) {
  tree result = gimple_get_lhs(stmt);
  if (!result || !chain_of(stmt) || gimple_call_num_args(stmt) == 0)
    return result;
  tree operand = gimple_call_arg(stmt, 0);
  bool has_halves = vector_in(TREE_TYPE(operand)) && narrow_float_bytes(TREE_TYPE(operand)) == 2;
  return has_halves || !vector_in(TREE_TYPE(result)) ? operand : result;
}

// The size of a float or a half, or of a lane of them; otherwise 0.
int narrow_float_bytes(tree type) {
  tree element = vector_in(type) ? TREE_TYPE(vector_in(type)) : type;
  return SCALAR_FLOAT_TYPE_P(element) && int_size_in_bytes(element) < 8 ? int_size_in_bytes(element) : 0;
}

bool builds_vector(gimple *stmt) {
  return is_gimple_assign(stmt) && gimple_assign_rhs_code(stmt) == CONSTRUCTOR && !gimple_vuse(stmt);
}

bool is_multiply_add(gimple *stmt) {
  return gimple_call_internal_p(stmt, IFN_FMA) || (chain_of(stmt) && !strcmp(chain_of(stmt), "fma"));
}

bool has_vector_instructions(gimple *stmt) {
  return chain_of(stmt) || builds_vector(stmt) || gimple_call_internal_p(stmt, IFN_VEC_CONVERT) ||
         negates_for_multiply_add(stmt);
}

Instructions vector_instructions(gimple *stmt) {
  if (builds_vector(stmt))
    return build_vector(gimple_assign_rhs1(stmt));
  if (chain_of(stmt))
    return split_chain(chain_of(stmt));
  return is_gimple_call(stmt) && !changes_precision(stmt) ? Instructions{"convert"} : Instructions{};
}

} // namespace swrun::meter

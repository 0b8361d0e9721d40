// Finds the user's own lines and names in optimised code.
#include "meter.h"

namespace swrun::meter {
namespace {

constexpr int search_depth = 12;

bool is_known(location_t where) { return LOCATION_LOCUS(where) > BUILTINS_LOCATION; }

// The statement that a value was computed by, looking past merges.
gimple *origin_of(tree value) {
  for (int depth = 0; depth < search_depth && value && TREE_CODE(value) == SSA_NAME; depth++) {
    gimple *def = SSA_NAME_DEF_STMT(value);
    if (gphi *phi = dyn_cast<gphi *>(def)) {
      value = NULL_TREE;
      for (unsigned i = 0; i < gimple_phi_num_args(phi); i++)
        if (TREE_CODE(gimple_phi_arg_def(phi, i)) == SSA_NAME && (!value || is_known(gimple_phi_arg_location(phi, i))))
          value = gimple_phi_arg_def(phi, i);
    } else if (is_known(gimple_location(def)) || !is_gimple_assign(def)) {
      return def;
    } else {
      value = gimple_assign_rhs1(def);
    }
  }
  return nullptr;
}

// The name as declared, less the suffix of the compiler's copies ("field.0").
std::string declared_name(tree decl) {
  if (!decl || !DECL_NAME(decl))
    return "";
  std::string name = IDENTIFIER_POINTER(DECL_NAME(decl));
  name = name.substr(0, name.find_first_of(".$"));
  return name == "ISRA" || name == "this" || name == "CHAIN" || name == "FRAME" ? "" : name;
}

// Fields that only hold the storage of the object that the user knows.
bool is_storage_field(const std::string &field) {
  return field.empty() || field[0] == '_' || (lang_GNU_Fortran() && field == "data");
}

// Whether it is a part of what gfortran keeps about an array, such as its bounds.
bool is_in_descriptor(tree ref) {
  for (; lang_GNU_Fortran() && handled_component_p(ref); ref = TREE_OPERAND(ref, 0)) {
    if (TREE_CODE(ref) != COMPONENT_REF)
      continue;
    std::string fields;
    for (tree field = TYPE_FIELDS(TREE_TYPE(TREE_OPERAND(ref, 0))); field; field = DECL_CHAIN(field))
      fields += declared_name(field) + " ";
    if (fields.rfind("data offset dtype ", 0) == 0)
      return true;
  }
  return false;
}

// Of the pointers that describe a Fortran I/O statement, only that to an internal file names the user's data.
bool holds_data(tree field) {
  return TREE_CODE(field) != COMPONENT_REF ||
         !is_among("filename format advance iostat iomsg size internal_unit_desc", declared_name(TREE_OPERAND(field, 1)));
}

std::string name_of(tree ref, int depth) {
  if (depth > search_depth)
    return "";
  if (DECL_P(ref))
    return VAR_P(ref) && DECL_ARTIFICIAL(ref) ? "" : declared_name(ref);
  if (TREE_CODE(ref) == COMPONENT_REF) {
    std::string whole = name_of(TREE_OPERAND(ref, 0), depth + 1), field = declared_name(TREE_OPERAND(ref, 1));
    if (is_storage_field(field) || is_in_descriptor(ref))
      return whole;
    if (tree block = TREE_OPERAND(ref, 0); lang_GNU_Fortran() && VAR_P(block) && DECL_IGNORED_P(block) &&
                                           is_global_var(block)) // COMMON or EQUIVALENCE
      return field;
    return whole.empty() ? field : whole + (lang_GNU_Fortran() ? "%" : ".") + field;
  }
  if (handled_component_p(ref) || TREE_CODE(ref) == MEM_REF || TREE_CODE(ref) == ADDR_EXPR)
    return name_of(TREE_OPERAND(ref, 0), depth);
  if (TREE_CODE(ref) != SSA_NAME)
    return "";
  tree variable = SSA_NAME_VAR(ref);
  gimple *def = SSA_NAME_DEF_STMT(ref);
  if (variable && (!DECL_ARTIFICIAL(variable) || SSA_NAME_IS_DEFAULT_DEF(ref)))
    return declared_name(variable);
  if (is_gimple_assign(def))
    return name_of(gimple_assign_rhs1(def), depth + 1);
  if (gphi *phi = dyn_cast<gphi *>(def))
    return name_of(gimple_phi_arg_def(phi, 0), depth + 1);
  return "";
}

} // namespace

// Code inlined from a system header counts as the line that called it.
expanded_location users_line(location_t where) {
  for (tree block = LOCATION_BLOCK(where); block && TREE_CODE(block) == BLOCK && in_system_header_at(where);
       block = BLOCK_SUPERCONTEXT(block))
    if (is_known(BLOCK_SOURCE_LOCATION(block)))
      where = BLOCK_SOURCE_LOCATION(block);
  return expand_location(is_known(where) ? where : DECL_SOURCE_LOCATION(current_function_decl));
}

// A store that was moved out of its loop has lost its line, but its value has not.
location_t location_of(gimple *stmt) {
  if (is_known(gimple_location(stmt)))
    return gimple_location(stmt);
  if (gimple *origin = gimple_assign_single_p(stmt) ? origin_of(gimple_assign_rhs1(stmt)) : nullptr)
    if (is_known(gimple_location(origin)))
      return gimple_location(origin);
  for (gimple *neighbour : statements_of(gimple_bb(stmt)))
    if (is_known(gimple_location(neighbour)))
      return gimple_location(neighbour);
  return UNKNOWN_LOCATION;
}

location_t location_of(class loop *loop) {
  for (edge exit : get_loop_exit_edges(loop))
    if (gimple *test = gsi_stmt(gsi_last_nondebug_bb(exit->src)))
      return location_of(test);
  for (edge e : {loop_latch_edge(loop), single_succ_edge(loop_preheader_edge(loop)->src)})
    if (is_known(e->goto_locus))
      return e->goto_locus;
  for (basic_block bb = loop->latch; bb != ENTRY_BLOCK_PTR_FOR_FN(cfun);
       bb = get_immediate_dominator(CDI_DOMINATORS, bb))
    if (gimple *last = gsi_stmt(gsi_last_nondebug_bb(bb)); last && is_known(location_of(last)))
      return location_of(last);
  return UNKNOWN_LOCATION;
}

Json site_at(const char *kind, location_t where, class loop *within) {
  expanded_location line = users_line(where);
  return Json().text("kind", kind).text("file", line.file ? line.file : "").number("line", line.line)
      .text("owner", owner_of_sites()).list("frames", frames_at(where)).list("loops", loops_around(within));
}

std::string variable_name(tree ref) { return name_of(ref, 0); }

// An array descriptor that was made for a call is named after the data that was put in it.
std::string argument_name(gcall *call, tree argument) {
  std::string name = variable_name(argument);
  if (!name.empty() || TREE_CODE(argument) != ADDR_EXPR)
    return name;
  gimple *store = call;
  for (int steps = 0; steps < 8 * search_depth && gimple_vuse(store); steps++) {
    store = SSA_NAME_DEF_STMT(gimple_vuse(store));
    if (gimple_assign_single_p(store) && get_base_address(gimple_assign_lhs(store)) == TREE_OPERAND(argument, 0) &&
        POINTER_TYPE_P(TREE_TYPE(gimple_assign_lhs(store))) && holds_data(gimple_assign_lhs(store)))
      return variable_name(gimple_assign_rhs1(store));
  }
  return "";
}

// Without the slave_ of CPE code, since the libraries serve both sides.
std::string symbol_of(tree decl) {
  const char *symbol = targetm.strip_name_encoding(IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(decl)));
  return TREE_CODE(decl) == FUNCTION_DECL && startswith(symbol, "slave_") ? symbol + strlen("slave_") : symbol;
}

} // namespace swrun::meter

// Writes a function down, and plans its records.
#include "verdict.h"

namespace swrun::verdict {
namespace {

constexpr size_t most_record_words = 256;

// The compiler's own checks end in these, and say nothing of a loop.
bool reports_failure(basic_block bb) {
  gimple *last = gsi_stmt(gsi_last_nondebug_bb(bb));
  if (!last || !is_gimple_call(last) || !gimple_call_noreturn_p(last))
    return false;
  std::string name = meter::callee_of(as_a<gcall *>(last));
  for (const char *part : {"_gfortran_runtime_error", "_gfortran_os_error", "__assert_fail", "__builtin_unreachable",
                           "_ZSt17__throw_", "_ZSt19__throw_", "_ZSt20__throw_", "_ZSt24__throw_",
                           "_ZSt28__throw_"})
    if (startswith(name.c_str(), part))
      return true;
  return false;
}

bool sets_bounds(basic_block bb) {
  for (gimple *stmt : meter::statements_of(bb))
    if (gimple_assign_single_p(stmt) && is_descriptor_field(gimple_assign_lhs(stmt), "ubound"))
      return true;
  return false;
}

// An assignment to an allocatable array first gives it the right shape, if it has another. This finds
// where that begins, from its call of realloc. Trips that share such an array meet in its data as well.
basic_block start_of_reshaping(basic_block bb) {
  constexpr int most_tests = 4;
  for (int tests = 0; bb && !sets_bounds(bb); tests++)
    bb = tests < most_tests ? get_immediate_dominator(CDI_DOMINATORS, bb) : nullptr;
  while (bb && bb->index != ENTRY_BLOCK) {
    basic_block before = get_immediate_dominator(CDI_DOMINATORS, bb);
    if (before->index == ENTRY_BLOCK || before->loop_father != bb->loop_father)
      return nullptr;
    if (!dominated_by_p(CDI_POST_DOMINATORS, before, bb))
      return single_pred_p(bb) ? nullptr : bb; // several tests lead to it
    bb = before;
  }
  return nullptr;
}

// Before that, GCC 16 gives an array that is not allocated empty bounds, under a flag of its own.
bool empties_bounds(basic_block bb) {
  if (!single_pred_p(bb) || !(single_pred_edge(bb)->flags & EDGE_TRUE_VALUE))
    return false;
  tree flag = gimple_cond_lhs(gsi_stmt(gsi_last_bb(single_pred(bb))));
  tree name = TREE_CODE(flag) == SSA_NAME ? SSA_NAME_IDENTIFIER(flag) : NULL_TREE;
  return name && startswith(IDENTIFIER_POINTER(name), "unallocated_init_guard.");
}

std::set<basic_block> blocks_to_leave_out(function *fn) {
  std::set<basic_block> left_out;
  calculate_dominance_info(CDI_POST_DOMINATORS);
  basic_block bb;
  FOR_EACH_BB_FN(bb, fn) {
    if (reports_failure(bb) || empties_bounds(bb))
      left_out.insert(bb);
    for (gimple *stmt : meter::statements_of(bb))
      if (lang_GNU_Fortran() && is_gimple_call(stmt) && meter::callee_of(as_a<gcall *>(stmt)) == "realloc")
        left_out.insert(start_of_reshaping(bb));
  }
  free_dominance_info(CDI_POST_DOMINATORS);
  return left_out;
}

const char *class_of(tree type) {
  if (TREE_CODE(type) == BOOLEAN_TYPE)
    return "bool";
  if (INTEGRAL_TYPE_P(type))
    return TYPE_PRECISION(type) < 32 ? "short" : "int";
  return POINTER_TYPE_P(type) ? "pointer" : FLOAT_TYPE_P(type) ? "real" : "";
}

// An unsigned sum wraps round, so that a large constant stands for a negative one.
HOST_WIDE_INT signed_value(tree constant) {
  unsigned precision = std::clamp<unsigned>(TYPE_PRECISION(TREE_TYPE(constant)), 32, 64);
  return sext_hwi(TREE_INT_CST_LOW(constant), precision);
}

bool is_in_memory(tree operand) {
  return operand && !is_gimple_reg(operand) && (DECL_P(operand) || REFERENCE_CLASS_P(operand)) &&
         TREE_CODE(get_base_address(operand)) != SSA_NAME;
}

// Null if the object has no address.
tree host_address(tree ref, HOST_WIDE_INT *bytes) {
  poly_int64 bits, position;
  tree index;
  machine_mode mode;
  int is_unsigned, reversed, is_volatile = 0;
  tree object = get_inner_reference(ref, &bits, &position, &index, &mode, &is_unsigned, &reversed, &is_volatile);
  HOST_WIDE_INT first = bits_to_bytes_round_down(position).to_constant();
  *bytes = bits_to_bytes_round_up(position + bits).to_constant() - first;
  tree base = get_base_address(ref), pointer;
  if (!known_gt(bits, 0) || TREE_CODE(base) == RESULT_DECL || (VAR_P(base) && DECL_HARD_REGISTER(base)))
    return NULL_TREE;
  if (TREE_CODE(object) == MEM_REF) {
    pointer = TREE_OPERAND(object, 0);
    first += mem_ref_offset(object).force_shwi().to_constant();
  } else if (VAR_P(object) || TREE_CODE(object) == PARM_DECL) {
    pointer = build_fold_addr_expr(object);
  } else {
    return NULL_TREE;
  }
  if (DECL_P(base))
    mark_addressable(base);
  tree sum = size_binop(PLUS_EXPR, fold_convert(sizetype, pointer), size_int(first));
  return index ? size_binop(PLUS_EXPR, sum, fold_convert(sizetype, index)) : sum;
}

// An allocatable array's data, which a clause on the array copies, unlike a pointer's.
bool is_owned_pointer(tree ref) {
  return lang_GNU_Fortran() && POINTER_TYPE_P(TREE_TYPE(ref)) && TYPE_RESTRICT(TREE_TYPE(ref)) &&
         (is_member_variable(ref) || (is_descriptor_field(ref, "data") &&
                                      (!handled_component_p(TREE_OPERAND(ref, 0)) ||
                                       is_member_variable(TREE_OPERAND(ref, 0)))));
}

bool touches_nothing(gcall *call) {
  if (gimple_call_builtin_p(call, BUILT_IN_STACK_SAVE) || gimple_call_builtin_p(call, BUILT_IN_STACK_RESTORE) ||
      gimple_call_builtin_p(call, BUILT_IN_FREE) || gimple_call_builtin_p(call, BUILT_IN_PREFETCH) ||
      startswith(meter::callee_of(call).c_str(), "_Zd"))
    return true;
  for (unsigned i = 0; i < gimple_call_num_args(call); i++)
    if (POINTER_TYPE_P(TREE_TYPE(gimple_call_arg(call, i))))
      return false;
  // A pure function of the user's, in another file, is followed like any other.
  bool builtin = gimple_call_internal_p(call) || fndecl_built_in_p(gimple_call_fndecl(call)) ||
                 DECL_IN_SYSTEM_HEADER(gimple_call_fndecl(call)) || DECL_ARTIFICIAL(gimple_call_fndecl(call));
  bool names_thread = meter::callee_of(call).find("omp_") != std::string::npos;
  return builtin && !names_thread && ((gimple_call_flags(call) & ECF_CONST) || meter::math_kind(call));
}

std::string callee_symbol(gcall *call) {
  if (gimple_call_internal_p(call))
    return internal_fn_name(gimple_call_internal_fn(call));
  tree callee = gimple_call_fndecl(call);
  cgraph_node *node = callee ? cgraph_node::get(callee) : nullptr;
  return node && node->alias ? meter::symbol_of(node->ultimate_alias_target()->decl) : meter::callee_of(call);
}

} // namespace

Listing::Listing(function *fn) : fn(fn), left_out(blocks_to_leave_out(fn)) {
  order_blocks();
  for (basic_block bb : order)
    add_block(bb);
}

// The way that is taken when a test holds comes first.
std::vector<basic_block> Listing::successors(basic_block bb) const {
  std::vector<basic_block> next;
  for (edge e : bb->succs)
    if (!(e->flags & EDGE_COMPLEX) && e->dest->index != EXIT_BLOCK && !left_out.count(e->dest))
      next.insert(e->flags & EDGE_TRUE_VALUE ? next.begin() : next.end(), e->dest);
  return next;
}

// Each block comes after all that lead to it, and a loop's body before what follows the loop.
void Listing::order_blocks() {
  std::set<basic_block> seen;
  std::vector<std::pair<basic_block, std::vector<basic_block>>> path;
  auto visit = [&](basic_block bb) {
    if (!seen.insert(bb).second)
      return;
    std::vector<basic_block> next = successors(bb);
    std::stable_partition(next.begin(), next.end(), [&](basic_block to) {
      return flow_bb_inside_loop_p(bb->loop_father, to);
    });
    path.push_back({bb, next});
  };
  for (visit(single_succ(ENTRY_BLOCK_PTR_FOR_FN(fn))); !path.empty();) {
    if (path.back().second.empty()) {
      order.push_back(path.back().first);
      path.pop_back();
      continue;
    }
    basic_block next = path.back().second.back();
    path.back().second.pop_back();
    visit(next);
  }
  std::reverse(order.begin(), order.end());
  for (size_t i = 0; i < order.size(); i++)
    block_ids[order[i]] = i + 1;
}

void Listing::add_block(basic_block bb) {
  std::vector<int> from, to;
  for (edge e : bb->preds)
    if (block_ids.count(e->src))
      from.push_back(block_ids[e->src]);
  for (basic_block next : successors(bb))
    to.push_back(block_ids[next]);
  in_block.clear();
  where = UNKNOWN_LOCATION;
  record = Record();
  record.bb = bb;
  record.enters = bb == order[0];
  record.heads = bb == bb->loop_father->header;
  for (gphi_iterator at = gsi_start_nonvirtual_phis(bb); !gsi_end_p(at); gsi_next_nonvirtual_phi(&at)) {
    std::vector<int> args;
    for (edge e : bb->preds)
      if (block_ids.count(e->src))
        args.push_back(value(PHI_ARG_DEF_FROM_EDGE(at.phi(), e)));
    add(result("phi", gimple_phi_result(at.phi()), args), node_of(gimple_phi_result(at.phi())));
  }
  for (gimple *stmt : meter::statements_of(bb))
    add_statement(stmt);
  if (bb->flags & BB_IRREDUCIBLE_LOOP)
    add(Json().text("k", "opaque").text("n", "has a jump into a loop"));
  end_record(nullptr);

  auto id = [&](basic_block other) { return block_ids.count(other) ? block_ids[other] : 0; };
  class loop *loop = bb->loop_father;
  blocks.push_back(Json().list("nodes", in_block).list("from", from).list("to", to)
                       .number("header", id(loop->header))
                       .number("outer", bb == loop->header ? id(loop_outer(loop)->header) : 0));
}

void Listing::end_record(gimple *before) {
  record.before = before;
  if (!record.words.empty() || record.call || record.enters || record.heads || record.returns)
    records.push_back(record);
  basic_block bb = record.bb;
  record = Record();
  record.bb = bb;
}

void Listing::add_statement(gimple *stmt) {
  if (record.words.size() >= most_record_words)
    end_record(stmt);
  if (gimple_clobber_p(stmt))
    return;
  where = gimple_location(stmt);
  if (gimple_has_volatile_ops(stmt))
    add(Json().text("k", "opaque").text("n", "uses a volatile variable"));
  if (gassign *assignment = dyn_cast<gassign *>(stmt)) {
    add_assignment(assignment);
  } else if (gcall *call = dyn_cast<gcall *>(stmt)) {
    add_call(call);
  } else if (gcond *test = dyn_cast<gcond *>(stmt)) {
    add(result("if", NULL_TREE, {value(gimple_cond_lhs(test)), value(gimple_cond_rhs(test))})
            .text("n", get_tree_code_name(gimple_cond_code(test))));
  } else if (gswitch *choice = dyn_cast<gswitch *>(stmt)) {
    add(result("switch", NULL_TREE, {value(gimple_switch_index(choice))}));
  } else if (greturn *end = dyn_cast<greturn *>(stmt)) {
    tree returned = gimple_return_retval(end);
    add(result("return", NULL_TREE, returned ? std::vector<int>{operand(returned)} : std::vector<int>{}));
    record.returns = true;
  } else {
    add(Json().text("k", "opaque").text("n", "has assembly or a computed jump"));
  }
}

void Listing::add_assignment(gassign *stmt) {
  tree lhs = gimple_assign_lhs(stmt), rhs = gimple_assign_rhs1(stmt);
  if (is_in_memory(lhs)) {
    add_access("store", lhs, operand(rhs));
  } else if (gimple_assign_single_p(stmt) && is_in_memory(rhs)) {
    int loaded = add_access("load", rhs, 0);
    add(result("copy", lhs, {loaded}), node_of(lhs));
  } else {
    std::vector<int> args;
    for (unsigned i = 1; i < gimple_num_ops(stmt); i++)
      args.push_back(value(gimple_op(stmt, i)));
    const char *op = gimple_assign_single_p(stmt) ? "copy" : get_tree_code_name(gimple_assign_rhs_code(stmt));
    add(result(op, lhs, args), node_of(lhs));
  }
}

bool Listing::add_bulk_call(gcall *call) {
  std::string name = meter::callee_of(call);
  if (!meter::is_among("memcpy memmove memset", name) || gimple_call_num_args(call) < 3)
    return false;
  if (name != "memset")
    add_range("load", gimple_call_arg(call, 1), gimple_call_arg(call, 2));
  add_range("store", gimple_call_arg(call, 0), gimple_call_arg(call, 2));
  if (tree lhs = gimple_call_lhs(call); lhs && TREE_CODE(lhs) == SSA_NAME)
    add(result("copy", lhs, {value(gimple_call_arg(call, 0))}), node_of(lhs));
  return true;
}

void Listing::add_call(gcall *call) {
  if (add_bulk_call(call))
    return;
  std::vector<int> args;
  for (unsigned i = 0; i < gimple_call_num_args(call); i++)
    args.push_back(operand(gimple_call_arg(call, i)));
  tree lhs = gimple_call_lhs(call), name = lhs && TREE_CODE(lhs) == SSA_NAME ? lhs : NULL_TREE;
  std::string callee = callee_symbol(call);
  bool on_stack = gimple_call_builtin_p(call, BUILT_IN_NORMAL) &&
                  ALLOCA_FUNCTION_CODE_P(DECL_FUNCTION_CODE(gimple_call_fndecl(call)));
  bool library = gimple_call_internal_p(call) || (gimple_call_fndecl(call) && DECL_EXTERNAL(gimple_call_fndecl(call)));
  bool allocates = on_stack || meter::is_among("malloc _Znwm _Znam", callee);
  bool pure = library && touches_nothing(call);
  if (is_in_memory(lhs) && stmt_ends_bb_p(call)) { // nothing can follow it, so it might read what it writes
    add_access("load", lhs, 0);
    add_access("store", lhs, value(size_zero_node));
  }
  const char *op = on_stack ? "alloca" : allocates ? "malloc" : pure ? "pure" : "call";
  int id = add(result(op, name, args).text("n", callee), name ? node_of(name) : 0);
  if (allocates) {
    record.nodes.push_back(id);
    record.words.push_back(gimple_call_arg(call, 0));
  }
  if (!pure && !on_stack) {
    record.call = id;
    end_record(call);
  }
  if (is_in_memory(lhs) && !stmt_ends_bb_p(call))
    add_access("store", lhs, id);
}

int Listing::add_access(const char *op, tree ref, int stored) {
  std::vector<int> args = {address(ref)};
  if (stored)
    args.push_back(stored);
  HOST_WIDE_INT bytes;
  tree host = host_address(ref, &bytes), base = get_base_address(ref);
  // To change a descriptor is to change where its data is, so that field alone is traced.
  bool quiet = !stored && ((is_descriptor_field(ref) && !is_descriptor_field(ref, "data")) ||
                           CONSTANT_CLASS_P(base) || TREE_CODE(base) == CONST_DECL);
  if (!host && !quiet && bytes > 0 && TREE_CODE(base) != RESULT_DECL)
    add(Json().text("k", "opaque").text("n", "uses an object that has no address"));
  int id = add(Json().text("k", op).list("a", args).text("t", class_of(TREE_TYPE(ref))).number("c", bytes)
                   .text("n", meter::variable_name(ref)).flag("quiet", quiet || bytes == 0)
                   .flag("owns", is_owned_pointer(ref)).flag("stride", is_descriptor_field(ref, "stride")));
  if (host && !quiet) {
    record.nodes.push_back(id);
    record.words.push_back(host);
  }
  return id;
}

// Its record has the size after the address.
void Listing::add_range(const char *op, tree pointer, tree bytes) {
  record.nodes.push_back(add(Json().text("k", op).list("a", std::vector<int>{value(pointer), value(bytes)})
                                 .text("n", meter::variable_name(pointer)).flag("range", true)));
  record.words.insert(record.words.end(), {pointer, bytes});
}

int Listing::operand(tree expr) { return is_in_memory(expr) ? add_access("load", expr, 0) : value(expr); }

int Listing::value(tree expr) {
  if (TREE_CODE(expr) == SSA_NAME)
    return node_of(expr);
  if (TREE_CODE(expr) == ADDR_EXPR)
    return address(TREE_OPERAND(expr, 0));
  if (TREE_CODE(expr) == INTEGER_CST)
    return add(Json().text("k", "constant").number("c", signed_value(expr)).text("t", "int"));
  std::vector<int> args;
  if (TREE_CODE(expr) == CONSTRUCTOR)
    for (unsigned i = 0; i < CONSTRUCTOR_NELTS(expr); i++)
      args.push_back(value(CONSTRUCTOR_ELT(expr, i)->value));
  for (int i = 0; EXPR_P(expr) && i < TREE_OPERAND_LENGTH(expr); i++)
    if (TREE_OPERAND(expr, i))
      args.push_back(value(TREE_OPERAND(expr, i)));
  Json node = Json().text("k", get_tree_code_name(TREE_CODE(expr))).list("a", args);
  if (CONSTANT_CLASS_P(expr))
    node.number("c", iterative_hash_expr(expr, 0));
  return add(node.text("t", TREE_TYPE(expr) ? class_of(TREE_TYPE(expr)) : ""));
}

int Listing::offset(int base, tree bytes) {
  if (integer_zerop(bytes))
    return base;
  std::vector<int> args = {base, value(bytes)};
  return add(Json().text("k", "pointer_plus_expr").list("a", args).text("t", "pointer"));
}

int Listing::address(tree ref) {
  if (TREE_CODE(ref) == CONST_DECL && DECL_INITIAL(ref) && TREE_CODE(DECL_INITIAL(ref)) == INTEGER_CST)
    return add(Json().text("k", "literal").number("c", signed_value(DECL_INITIAL(ref))).text("t", "pointer"));
  if (VAR_P(ref) || TREE_CODE(ref) == PARM_DECL || TREE_CODE(ref) == RESULT_DECL || is_member_variable(ref))
    return add(Json().text("k", "variable").number("v", variable(ref)).text("t", "pointer"));
  switch (TREE_CODE(ref)) {
  case MEM_REF:
    return offset(value(TREE_OPERAND(ref, 0)), TREE_OPERAND(ref, 1));
  case COMPONENT_REF:
    return offset(address(TREE_OPERAND(ref, 0)),
                  size_binop(PLUS_EXPR, fold_convert(sizetype, component_ref_field_offset(ref)),
                             size_int(tree_to_shwi(DECL_FIELD_BIT_OFFSET(TREE_OPERAND(ref, 1))) / BITS_PER_UNIT)));
  case ARRAY_REF:
  case ARRAY_RANGE_REF: {
    tree index = fold_build2(MINUS_EXPR, ssizetype, fold_convert(ssizetype, TREE_OPERAND(ref, 1)),
                             fold_convert(ssizetype, array_ref_low_bound(ref)));
    return offset(address(TREE_OPERAND(ref, 0)),
                  fold_build2(MULT_EXPR, ssizetype, index, fold_convert(ssizetype, array_ref_element_size(ref))));
  }
  case IMAGPART_EXPR:
    return offset(address(TREE_OPERAND(ref, 0)), TYPE_SIZE_UNIT(TREE_TYPE(ref)));
  default:
    if (handled_component_p(ref))
      return address(TREE_OPERAND(ref, 0));
    return add(Json().text("k", "text").text("t", "pointer"));
  }
}

int Listing::variable(tree ref) {
  bool in_register = TREE_CODE(ref) == SSA_NAME;
  tree identity = in_register ? (SSA_NAME_VAR(ref) ? SSA_NAME_VAR(ref) : SSA_NAME_IDENTIFIER(ref))
                  : DECL_P(ref) ? ref
                                : TREE_OPERAND(ref, 1);
  if (!identity)
    return 0;
  int &id = variable_ids[identity];
  if (!id) {
    variables.push_back(in_register ? describe_register(ref) : describe_variable(ref));
    id = variables.size();
  }
  return id;
}

// A name may be used before its definition has been listed.
int Listing::node_of(tree name) {
  int &id = node_ids[name];
  if (id)
    return id;
  int position = 0, count = 0;
  for (tree parameter = DECL_ARGUMENTS(fn->decl); parameter && SSA_NAME_IS_DEFAULT_DEF(name);
       parameter = DECL_CHAIN(parameter)) {
    count++;
    position = parameter == SSA_NAME_VAR(name) ? count : position;
  }
  Json node = Json().text("k", position ? "parameter" : "undefined").number("c", position);
  if (SSA_NAME_IS_DEFAULT_DEF(name))
    node.number("v", variable(name));
  nodes.push_back(node.text("t", class_of(TREE_TYPE(name))));
  return id = nodes.size();
}

Json Listing::result(const std::string &op, tree lhs, const std::vector<int> &args) {
  Json node = Json().text("k", op).list("a", args);
  return lhs ? node.number("v", variable(lhs)).text("t", class_of(TREE_TYPE(lhs))) : node;
}

int Listing::add(Json node, int id) {
  if (LOCATION_LOCUS(where) > BUILTINS_LOCATION) {
    expanded_location at = expand_location(where);
    const char *home = DECL_SOURCE_FILE(fn->decl);
    node.number("l", at.line).number("o", at.column);
    if (at.file && (!home || strcmp(at.file, home)))
      node.text("f", at.file);
  }
  if (!id) {
    nodes.emplace_back();
    id = nodes.size();
  }
  nodes[id - 1] = node;
  in_block.push_back(id);
  return id;
}

std::string Listing::str() const {
  std::vector<Json> described;
  for (const Record &r : records)
    described.push_back(Json().number("block", block_ids.at(r.bb)).list("nodes", r.nodes).number("call", r.call)
                            .flag("enters", r.enters).flag("heads", r.heads).flag("returns", r.returns));
  std::string name = source_name(cgraph_node::get(fn->decl));
  expanded_location at = expand_location(DECL_SOURCE_LOCATION(fn->decl));
  return Json().text("name", name).text("file", at.file ? at.file : "")
      .number("line", at.line).text("language", lang_GNU_Fortran() ? "fortran" : lang_GNU_CXX() ? "c++" : "c")
      .flag("system", DECL_IN_SYSTEM_HEADER(fn->decl))
      .list("variables", variables).list("nodes", nodes).list("blocks", blocks).list("records", described).str();
}

} // namespace swrun::verdict

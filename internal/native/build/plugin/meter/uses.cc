// Says what the compiler knows of an access, so that a race can be judged and explained.
#include "hazards.h"

namespace swrun::meter {
namespace {

bool is_outlined() {
  return symbol_of(current_function_decl).find("._omp_fn") != std::string::npos;
}

// A text for a value that every thread computes alike, from constants and from shared variables other than the
// one that it goes to. It is "" for any other.
std::string common_value(tree value, const std::string &target, int depth = 0) {
  if (depth > 10)
    return "";
  if (CONSTANT_CLASS_P(value) || TREE_CODE(value) == FIELD_DECL ||
      (TREE_CODE(value) == CONSTRUCTOR && !CONSTRUCTOR_NELTS(value)) ||
      (VAR_P(value) && is_global_var(value) && !DECL_THREAD_LOCAL_P(value) && !TREE_THIS_VOLATILE(value)))
    return std::to_string(iterative_hash_expr(value, 0));
  std::vector<tree> parts;
  tree_code code = TREE_CODE(value);
  if (code == SSA_NAME) {
    gimple *def = SSA_NAME_DEF_STMT(value);
    if (SSA_NAME_IS_DEFAULT_DEF(value))
      return is_outlined() && SSA_NAME_VAR(value) == DECL_ARGUMENTS(current_function_decl) ? "shared" : "";
    if (!is_gimple_assign(def) || gimple_has_volatile_ops(def) ||
        (gimple_assign_load_p(def) && variable_name(gimple_assign_rhs1(def)) == target))
      return "";
    code = gimple_assign_rhs_code(def);
    for (unsigned i = 1; i < gimple_num_ops(def); i++)
      parts.push_back(gimple_op(def, i));
  } else if (code == COMPONENT_REF || code == MEM_REF || code == ARRAY_REF) {
    parts = {TREE_OPERAND(value, 0), TREE_OPERAND(value, 1)};
  } else {
    return "";
  }
  std::string text = std::to_string(code);
  for (tree part : parts) {
    std::string inner = common_value(part, target, depth + 1);
    if (inner.empty())
      return "";
    text += " " + inner;
  }
  return std::to_string(std::hash<std::string>()(text));
}

// Whether each trip of a simd loop has a variable of its own there, which all trips keep at one address.
bool is_own_to_trip(tree ref, class loop *loop, const LoopDirective &directive) {
  tree object = get_base_address(ref);
  if (directive.privates.count(variable_name(ref)))
    return true;
  if (!DECL_P(object) || is_global_var(object))
    return false;
  for (basic_block bb : blocks_of(loop))
    for (gimple *stmt : statements_of(bb))
      if (gimple_clobber_p(stmt) && gimple_assign_lhs(stmt) == object)
        return true;
  return DECL_ARTIFICIAL(object);
}

// Whether a value is computed from a load of the volatile variable of that name, which is then given too.
gimple *load_behind(tree value, const std::string &name, int depth = 0) {
  gimple *def = TREE_CODE(value) == SSA_NAME ? SSA_NAME_DEF_STMT(value) : nullptr;
  if (!def || !is_gimple_assign(def) || depth > 4)
    return nullptr;
  if (gimple_assign_load_p(def))
    return gimple_has_volatile_ops(def) && variable_name(gimple_assign_rhs1(def)) == name ? def : nullptr;
  for (unsigned i = 1; i < gimple_num_ops(def); i++)
    if (gimple *load = load_behind(gimple_op(def, i), name, depth + 1))
      return load;
  return nullptr;
}

gimple *load_of_update(gimple *store) {
  if (!gimple_assign_single_p(store) || !gimple_store_p(store) || !gimple_has_volatile_ops(store))
    return nullptr;
  return load_behind(gimple_assign_rhs1(store), variable_name(gimple_assign_lhs(store)));
}

void find_forwarded_loads(class loop *loop, LoopDirective &directive) {
  std::vector<std::pair<gimple *, Address>> loads;
  for (basic_block bb : blocks_of(loop))
    for (gimple *stmt : statements_of(bb))
      for (Reference reference : references_of(stmt)) {
        if (!dominated_by_p(CDI_DOMINATORS, loop->latch, bb) || !directive.forwarded.empty())
          continue;
        tree object = get_base_address(reference.ref);
        bool addressable = TREE_ADDRESSABLE(object);
        Address address = address_of(reference.ref, loop);
        TREE_ADDRESSABLE(object) = addressable; // which address_of sets for the trace's sake
        if (!address.step || integer_zerop(address.step))
          continue;
        if (!reference.write) {
          loads.push_back({stmt, address});
          continue;
        }
        for (auto &[load, from] : loads)
          if (HOST_WIDE_INT trips; trips_apart(from, address, &trips) && trips == 1 && directive.forwarded.empty())
            for (gimple *side : {load, stmt})
              directive.forwarded.push_back(Json()
                                                .text("file", users_line(location_of(side)).file)
                                                .number("line", users_line(location_of(side)).line)
                                                .text("variable", variable_name(reference.ref)));
      }
}

} // namespace

void describe_use(Json &described, const Access &access) {
  std::vector<Json> frames = frames_at(location_of(access.stmt));
  std::string variable = variable_name(access.ref);
  std::string clause = is_outlined() && frames.size() <= 1 ? clause_for(variable) : "";
  if (frames.size() > 1)
    described.list("frames", frames);
  if (clause == simd_index_clause)
    described.text("value", clause);
  else if (described.text("clause", clause); access.write && gimple_assign_single_p(access.stmt))
    described.text("value", common_value(gimple_assign_rhs1(access.stmt), variable));
  class loop *loop = gimple_bb(access.stmt)->loop_father;
  if (LoopDirective *directive = simd_directive(loop))
    described.flag("own", is_own_to_trip(access.ref, loop, *directive));
}

void describe_sharing(Json &site, const Body &body) {
  if (is_outlined() && !body.accesses.empty()) {
    expanded_location line = expand_location(DECL_SOURCE_LOCATION(current_function_decl));
    site.list("directive", {Json().text("file", line.file ? line.file : "").number("line", line.line)});
  }
  site.flag("personal", std::any_of(body.accesses.begin(), body.accesses.end(), [](const Access &access) {
              tree object = get_base_address(access.ref);
              return VAR_P(object) && DECL_THREAD_LOCAL_P(object);
            }));
  if (!body.loop)
    return;
  site.flag("shared", shared_directive(body.loop));
  if (LoopDirective *directive = simd_directive(body.loop); directive && directive->safelen != 1 && !body.loop->inner)
    site.flag("simd", true).number("safelen", directive->safelen).list("forwarded", directive->forwarded);
}

// Whether it is the load or the store of an update of a volatile word, such as count++.
bool is_counted(gimple *stmt) {
  for (gimple *store : statements_of(gimple_bb(stmt)))
    if (gimple *load = load_of_update(store); load && (stmt == load || stmt == store))
      return true;
  return false;
}

// It must run before PRE, which takes such loads away.
void find_forwarded_loads(function *fn) {
  auto loops = loops_list(fn, LI_ONLY_INNERMOST);
  bool any = false;
  for (class loop *loop : loops)
    any |= simd_directive(loop) != nullptr;
  if (!any)
    return;
  loop_optimizer_init(LOOPS_NORMAL);
  scev_initialize();
  for (class loop *loop : loops_list(fn, LI_ONLY_INNERMOST))
    if (LoopDirective *directive = simd_directive(loop))
      find_forwarded_loads(loop, *directive);
  scev_finalize();
  loop_optimizer_finalize();
}

} // namespace swrun::meter

// Works out which clause would mend a race on a variable, from how a parallel
// construct uses it while the code still has the source's shape.
#include "hazards.h"

namespace swrun::meter {
namespace {

using Place = std::pair<std::string, int>;
std::map<Place, std::map<std::string, std::string>> mending_clauses;

Place place_of(location_t where) {
  expanded_location line = expand_location(where);
  return {line.file ? line.file : "", line.line};
}

// What a construct does with one variable.
struct Usage {
  int reads = 0, writes = 0, updates = 0; // an update has one read and one write
  std::string operation;                  // of all the updates
  std::string compared;                   // "max" or "min", if the latest read was such a test
  bool set_first = false, conditional = false;
  bool indexed = false, by_trip = false, through_pointer = false;
  bool set_for_all = false; // by one thread, or outside the loops
  bool simd_index = false;
};

// A variable, or an element of one.
struct Mention {
  std::string name;
  bool indexed = false, through_pointer = false;
};

class Survey {
public:
  void read(gimple_seq body);
  std::string clause(const Usage &usage, bool has_loop) const;
  std::map<std::string, Usage> usages;

private:
  void visit(gimple *stmt);
  void visit_loop(gomp_for *loop);
  void note_read(tree operand);
  void note_write(gimple *stmt, tree target);
  gimple *definition(tree value) const;
  tree source_of(tree value) const;
  Mention mention(tree ref) const;
  std::string spell(tree value, int depth = 0) const;
  bool varies(tree value) const;
  std::string update_by(gimple *stmt, const std::string &target) const;

  std::map<tree, gimple *> temporaries;
  std::map<gimple *, gimple *> replaced; // the copy that a temporary held before
  std::set<tree> varying;      // from trip to trip
  std::set<std::string> hidden; // by the clauses of an inner construct
  bool in_loop = false, on_one_thread = false, branched = false;
};

bool is_temporary(tree value) { return TREE_CODE(value) == SSA_NAME || (VAR_P(value) && DECL_ARTIFICIAL(value)); }

gimple *Survey::definition(tree value) const {
  auto found = temporaries.find(value);
  return found == temporaries.end() ? nullptr : found->second;
}

// Looks through copies and conversions.
tree Survey::source_of(tree value) const {
  for (int depth = 0; depth < 8; depth++) {
    gimple *def = definition(value);
    if (!def || !is_gimple_assign(def) || !(gimple_assign_single_p(def) || gimple_assign_cast_p(def)))
      break;
    value = gimple_assign_rhs1(def);
  }
  return value;
}

Mention Survey::mention(tree ref) const {
  Mention found;
  for (int depth = 0; depth < 24; depth++) {
    if (TREE_CODE(ref) == COMPONENT_REF && DECL_P(TREE_OPERAND(ref, 0)) && !variable_name(ref).empty()) {
      found.name = variable_name(ref);
      break;
    }
    if (handled_component_p(ref) || TREE_CODE(ref) == MEM_REF || TREE_CODE(ref) == ADDR_EXPR) {
      found.indexed |= TREE_CODE(ref) == ARRAY_REF;
      found.through_pointer |= TREE_CODE(ref) == MEM_REF && !lang_GNU_Fortran();
      ref = TREE_OPERAND(ref, 0);
    } else if (gimple *def = definition(ref); def && is_gimple_assign(def) && POINTER_TYPE_P(TREE_TYPE(ref))) {
      found.indexed |= gimple_assign_rhs_code(def) == POINTER_PLUS_EXPR;
      ref = gimple_assign_rhs1(def);
    } else {
      if ((VAR_P(ref) || TREE_CODE(ref) == PARM_DECL) && DECL_NAME(ref) && !def) {
        found.name = IDENTIFIER_POINTER(DECL_NAME(ref));
        found.name = found.name.substr(0, found.name.find('.'));
      }
      break;
    }
  }
  if (hidden.count(found.name))
    found.name.clear();
  return found;
}

// The same text for two expressions that are written alike.
std::string Survey::spell(tree value, int depth) const {
  if (!value || depth > 12)
    return "";
  value = source_of(value);
  std::string text = std::to_string(TREE_CODE(value)) + "(";
  if (gimple *def = definition(value); def && is_gimple_assign(def)) {
    text = std::to_string(gimple_assign_rhs_code(def)) + "(";
    for (unsigned i = 1; i < gimple_num_ops(def); i++)
      text += spell(gimple_op(def, i), depth + 1);
  } else if (EXPR_P(value)) {
    for (int i = 0; i < TREE_OPERAND_LENGTH(value); i++)
      text += spell(TREE_OPERAND(value, i), depth + 1);
  } else {
    text += std::to_string(iterative_hash_expr(value, 0));
  }
  return text + ")";
}

bool Survey::varies(tree value) const {
  for (int i = 0; value && EXPR_P(value) && i < TREE_OPERAND_LENGTH(value); i++)
    if (varies(TREE_OPERAND(value, i)))
      return true;
  return varying.count(value);
}

std::string reduction_operator(gimple *stmt) {
  if (is_gimple_call(stmt)) {
    std::string name = gimple_call_fndecl(stmt) ? callee_of(as_a<gcall *>(stmt)) : "";
    return is_among("fmax fmaxf", name) ? "max" : is_among("fmin fminf", name) ? "min" : "";
  }
  switch (gimple_assign_rhs_code(stmt)) {
  case PLUS_EXPR:
  case MINUS_EXPR:
    return "+";
  case MULT_EXPR:
    return "*";
  case MAX_EXPR:
    return "max";
  case MIN_EXPR:
    return "min";
  case BIT_IOR_EXPR:
    return !lang_GNU_Fortran() ? "|" : TREE_CODE(TREE_TYPE(gimple_assign_lhs(stmt))) == BOOLEAN_TYPE ? ".or." : "ior";
  case BIT_AND_EXPR:
    return !lang_GNU_Fortran() ? "&" : TREE_CODE(TREE_TYPE(gimple_assign_lhs(stmt))) == BOOLEAN_TYPE ? ".and." : "iand";
  case BIT_XOR_EXPR:
    return lang_GNU_Fortran() ? "ieor" : "^";
  default:
    return "";
  }
}

// The operator by which a statement's value comes from the target's old one, or "".
std::string Survey::update_by(gimple *stmt, const std::string &target) const {
  if (gimple_assign_single_p(stmt) || gimple_assign_cast_p(stmt))
    stmt = definition(source_of(gimple_assign_rhs1(stmt)));
  std::string operation = stmt ? reduction_operator(stmt) : "";
  if (operation.empty())
    return "";
  bool call = is_gimple_call(stmt), subtracts = !call && gimple_assign_rhs_code(stmt) == MINUS_EXPR;
  for (unsigned i = 0; i < (subtracts ? 1 : 2); i++) {
    tree operand = call ? gimple_call_arg(stmt, i) : gimple_op(stmt, 1 + i);
    if (operand == gimple_get_lhs(stmt) && replaced.count(stmt)) // as gfortran writes max
      operand = gimple_assign_rhs1(replaced.at(stmt));
    gimple *inner = definition(source_of(operand));
    bool earlier = inner && inner != stmt && gimple_uid(inner) < gimple_uid(stmt);
    if (spell(operand) == target || (earlier && update_by(inner, target) == operation))
      return operation;
  }
  return "";
}

void Survey::note_read(tree operand) {
  if (!operand || CONSTANT_CLASS_P(operand) || is_temporary(operand))
    return;
  bool address = TREE_CODE(operand) == ADDR_EXPR;
  bool bookkeeping = TREE_CODE(operand) == COMPONENT_REF && lang_GNU_Fortran(); // of an array's descriptor
  Mention read = mention(operand);
  bookkeeping = bookkeeping && (!usages.count(read.name) || usages[read.name].indexed);
  if (read.name.empty() || (!address && (POINTER_TYPE_P(TREE_TYPE(operand)) || bookkeeping)))
    return;
  Usage &usage = usages[read.name];
  usage.set_for_all |= !in_loop && usage.writes > 0 && usage.conditional;
  usage.reads++;
}

void Survey::note_write(gimple *stmt, tree target) {
  Mention write = mention(target);
  if (write.name.empty())
    return;
  Usage &usage = usages[write.name];
  std::string operation = update_by(stmt, spell(target));
  if (operation.empty())
    operation = std::exchange(usage.compared, "");
  if (!operation.empty() && (usage.updates == 0 || usage.operation == operation))
    usage.updates++, usage.operation = operation;
  usage.set_first |= usage.reads == 0;
  usage.conditional |= branched;
  usage.set_for_all |= on_one_thread || (!in_loop && branched && operation.empty());
  usage.indexed |= write.indexed;
  usage.through_pointer |= write.through_pointer;
  usage.by_trip |= !DECL_P(target) && varies(target);
  usage.writes++;
}

void Survey::visit_loop(gomp_for *loop) {
  bool simd = gimple_omp_for_kind(loop) == GF_OMP_FOR_KIND_SIMD;
  bool shares = !simd || gimple_omp_for_combined_into_p(loop);
  std::set<std::string> outer = hidden;
  for (size_t i = 0; shares && i < gimple_omp_for_collapse(loop); i++)
    varying.insert(gimple_omp_for_index(loop, i));
  for (tree clause = gimple_omp_for_clauses(loop); clause; clause = OMP_CLAUSE_CHAIN(clause)) {
    omp_clause_code code = OMP_CLAUSE_CODE(clause);
    bool kept = code == OMP_CLAUSE_LINEAR || code == OMP_CLAUSE_LASTPRIVATE;
    if (!kept && code != OMP_CLAUSE_PRIVATE && code != OMP_CLAUSE_REDUCTION)
      continue;
    std::string name = mention(OMP_CLAUSE_DECL(clause)).name;
    if (kept && !shares && INTEGRAL_TYPE_P(TREE_TYPE(OMP_CLAUSE_DECL(clause))))
      usages[name].simd_index = true;
    hidden.insert(name);
  }
  bool was_in_loop = std::exchange(in_loop, in_loop || shares);
  branched &= !shares;
  read(gimple_omp_body(loop));
  in_loop = was_in_loop;
  hidden = outer;
}

void Survey::visit(gimple *stmt) {
  if (gcond *test = dyn_cast<gcond *>(stmt)) {
    branched = true;
    tree_code code = gimple_cond_code(test);
    bool less = code == LT_EXPR || code == LE_EXPR, greater = code == GT_EXPR || code == GE_EXPR;
    for (int side = 0; side < 2; side++) {
      note_read(gimple_op(test, side));
      std::string name = mention(source_of(gimple_op(test, side))).name;
      if ((less || greater) && usages.count(name) && !usages[name].set_first)
        usages[name].compared = less == (side == 0) ? "max" : "min";
    }
    return;
  }
  if ((!is_gimple_assign(stmt) && !is_gimple_call(stmt)) || gimple_clobber_p(stmt))
    return;
  static unsigned serial;
  gimple_set_uid(stmt, ++serial);
  bool call = is_gimple_call(stmt), by_trip = call && asks_for_thread(gimple_call_fndecl(stmt));
  for (unsigned i = call ? 3 : 1; i < gimple_num_ops(stmt); i++) {
    note_read(gimple_op(stmt, i));
    by_trip |= varies(gimple_op(stmt, i));
  }
  tree target = gimple_get_lhs(stmt);
  if (!target)
    return;
  if (gimple *old = definition(target); old && gimple_assign_single_p(old))
    replaced[stmt] = old;
  if (is_temporary(target))
    temporaries[target] = stmt;
  else
    note_write(stmt, target);
  if (by_trip && (DECL_P(target) || is_temporary(target)))
    varying.insert(target);
}

void Survey::read(gimple_seq body) {
  walk_stmt_info walk{};
  walk.info = this;
  auto each = [](gimple_stmt_iterator *at, bool *handled, walk_stmt_info *walk) -> tree {
    Survey &survey = *static_cast<Survey *>(walk->info);
    gimple *stmt = gsi_stmt(*at);
    if (gomp_for *loop = dyn_cast<gomp_for *>(stmt)) {
      survey.visit_loop(loop);
      *handled = true;
    } else if (is_gimple_omp(stmt) && gimple_has_substatements(stmt) && gimple_code(stmt) != GIMPLE_OMP_PARALLEL) {
      bool was = std::exchange(survey.on_one_thread, true);
      survey.read(gimple_omp_body(stmt));
      survey.on_one_thread = was;
      *handled = true;
    } else {
      survey.visit(stmt);
    }
    return NULL_TREE;
  };
  walk_gimple_seq(body, each, nullptr, &walk);
}

std::string Survey::clause(const Usage &usage, bool has_loop) const {
  if (usage.writes == 0)
    return usage.simd_index ? simd_index_clause : "";
  if (usage.set_for_all)
    return "";
  if (usage.updates == usage.writes && usage.reads <= usage.updates)
    return usage.by_trip || usage.through_pointer ? "atomic" : usage.operation;
  if (usage.by_trip || usage.through_pointer || !usage.set_first)
    return "";
  if (usage.reads > 0)
    return "private";
  return has_loop && !usage.conditional && !usage.indexed ? "lastprivate" : "";
}

} // namespace

// An inner construct on the same line comes later, and so has the last word.
void find_clauses(gimple *construct) {
  Survey survey;
  survey.read(gimple_omp_body(construct));
  bool has_loop = gimple_code(construct) == GIMPLE_OMP_PARALLEL && gimple_omp_parallel_combined_p(construct);
  for (auto &[name, usage] : survey.usages)
    mending_clauses[place_of(gimple_location(construct))][name] = survey.clause(usage, has_loop);
}

std::string clause_for(const std::string &variable) {
  auto construct = mending_clauses.find(place_of(DECL_SOURCE_LOCATION(current_function_decl)));
  return construct == mending_clauses.end() || variable.empty() ? "" : construct->second[variable];
}

} // namespace swrun::meter

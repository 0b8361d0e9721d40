// The table of target regions, which the runtime reads; see glue/offload.h.
#include "plugin.h"

#include "offload.h"

namespace swrun {

struct Region {
  std::string file, routine;
  int line;
  unsigned flags;
};

static std::map<unsigned, Region> regions; // by DECL_UID

using Names = std::set<std::string>;

static Names direct_callees(cgraph_node *function) {
  Names names;
  for (cgraph_edge *call = function->callees; call; call = call->next_callee)
    names.insert(symbol_of(call->callee));
  return names;
}

// The body of a parallel construct is passed, not called, and so is left out.
static std::vector<cgraph_edge *> calls_within_file(cgraph_node *region) {
  std::vector<cgraph_edge *> calls;
  Symbols seen{region};
  for (std::vector<cgraph_node *> pending{region}; !pending.empty();) {
    cgraph_node *function = pending.back()->ultimate_alias_target();
    pending.pop_back();
    for (cgraph_edge *call = function->callees; call; call = call->next_callee) {
      calls.push_back(call);
      cgraph_node *callee = definition_of(call->callee);
      if (callee && seen.insert(callee).second)
        pending.push_back(callee);
    }
  }
  return calls;
}

static bool any_starts_with(const Names &names, const char *prefix) {
  auto next = names.lower_bound(prefix);
  return next != names.end() && startswith(next->c_str(), prefix);
}

static bool is_get_coreid(cgraph_edge *call) {
  std::string symbol = symbol_of(call->callee);
  return symbol == "get_coreid" || symbol == "get_coreid_";
}

static unsigned flags_of(cgraph_node *region) {
  if (is_offloaded_parallel(region))
    return SWRUN_REGION_PARALLEL | SWRUN_REGION_OF_HOST;
  Names direct = direct_callees(region);
  std::vector<cgraph_edge *> calls = calls_within_file(region);
  auto reaches = [&](bool (*wanted)(cgraph_edge *)) { return std::any_of(calls.begin(), calls.end(), wanted); };
  unsigned flags = 0;
  if (any_starts_with(direct, "GOMP_parallel"))
    flags |= SWRUN_REGION_PARALLEL;
  if (any_starts_with(direct, "GOMP_teams"))
    flags |= SWRUN_REGION_TEAMS;
  if (!flags && (options.spmd || reaches(is_get_coreid)))
    flags |= SWRUN_REGION_SPMD;
  if (reaches(is_counting))
    flags |= SWRUN_REGION_COUNTS_CPES;
  return lang_GNU_Fortran() ? flags | SWRUN_REGION_FORTRAN : flags;
}

// The variables that the MPE hands to a region, in their order.
static std::string variables_of(cgraph_node *region) {
  std::string names;
  tree record = TREE_TYPE(TREE_TYPE(DECL_ARGUMENTS(region->decl)));
  if (TREE_CODE(record) == RECORD_TYPE)
    for (tree field = TYPE_FIELDS(record); field; field = DECL_CHAIN(field)) {
      std::string name = DECL_NAME(field) ? IDENTIFIER_POINTER(DECL_NAME(field)) : "_";
      names += (names.empty() ? "" : ", ") + name.substr(0, name.find('.'));
    }
  return names;
}

// GCC gives the call that creates a task no line, although the task's function has its directive's.
void locate_tasks() {
  for (cgraph_node *function : defined_functions())
    for (cgraph_edge *call = function->callees; call; call = call->next_callee) {
      gcall *stmt = call->call_stmt;
      if (!stmt || gimple_has_location(stmt) || !gimple_call_num_args(stmt) ||
          !startswith(symbol_of(call->callee).c_str(), "GOMP_task"))
        continue;
      if (tree body = gimple_call_arg(stmt, 0);
          TREE_CODE(body) == ADDR_EXPR && TREE_CODE(TREE_OPERAND(body, 0)) == FUNCTION_DECL)
        gimple_set_location(stmt, DECL_SOURCE_LOCATION(TREE_OPERAND(body, 0)));
    }
}

void describe_regions() {
  for (cgraph_node *function : defined_functions()) {
    if (!is_region(function))
      continue;
    expanded_location place = expand_location(DECL_SOURCE_LOCATION(function->decl));
    Region region{place.file ? place.file : "", source_name(function), place.line, flags_of(function)};
    regions[DECL_UID(function->decl)] = region;
    note("region " + region.file + ':' + std::to_string(region.line) + '\t' + variables_of(function));
  }
}

// The "?" puts the entry in the function's own section group, so that the
// linker drops it along with a repeated inline function.
void write_region(FILE *out, tree function) {
  auto found = regions.find(DECL_UID(function));
  if (found == regions.end())
    return;
  const Region &region = found->second;
  fprintf(out,
          "\t.pushsection .swrun.text, \"a?\", @progbits\n"
          "1:\t.string %s\n"
          "2:\t.string %s\n"
          "\t.section swrun_regions, \"aw?\", @progbits\n"
          "\t.balign 8\n"
          "\t.quad %s, 1b, 2b\n"
          "\t.long %d, %u\n"
          "\t.popsection\n",
          assembler_string(region.file).c_str(), assembler_string(region.routine).c_str(),
          symbol_of(cgraph_node::get(function)).c_str(), region.line, region.flags);
}

} // namespace swrun

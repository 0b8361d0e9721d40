// The checks that run inside the program: unset values, the bounds of arrays
// whose size the compiler knows, and results that are thrown away. Their code is
// added after a function has been described, so it takes no simulated time.
// internal/native/exec/process/mistakes.go reads the descriptions that they log.
#pragma once

#include "../meter/meter.h"

#include "calls.h"
#include "unset.h" // the glue's

namespace swrun::checks {

using meter::Json;
using meter::Plan;
using meter::Tracer;

// report.cc
enum Callee { marker, fresh, unset_use, mistake, if_outside, callee_count };
Json describe(const char *kind, location_t where, const std::string &variable);
void call(Tracer &tracer, Callee callee, const Json &description, tree first = size_zero_node,
          tree second = size_zero_node);
gimple *build_marker(const Json &description, location_t where);
bool is_marker(gimple *stmt);
bool runs_on_cpes(tree function);
std::string plain_name(tree identifier);
void for_each_statement(const std::function<void(gimple *)> &visit);

// clauses.cc
bool is_private_copy(tree variable);
bool is_private_at(const std::string &variable, location_t where);
Json describe_origin(const std::string &variable, location_t declared, location_t used);
void register_clauses(const char *plugin_name);

// uses.cc
struct Use {
  gimple *computes; // the first statement to compute with the value
  gimple *proves;   // one that runs only if the source asks for that
};
enum class Code { as_written, optimised };
std::vector<Use> uses_of(tree value, Code code);
tree unset_variable(tree value);

// never_set.cc
bool is_reported_early(tree variable);
void register_never_set(const char *plugin_name);

void list_arrays();           // frames.cc
void plan_fresh(Plan &plan);  // fresh.cc
void plan_unset(Plan &plan);  // unset.cc

// bounds.cc
void note_clause_variable(tree variable);
void plan_bounds(Plan &plan);

} // namespace swrun::checks

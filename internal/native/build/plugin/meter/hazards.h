// What the plugin tells the race checks, beside the accesses. None of it changes the code that is priced.
#pragma once

#include "meter.h"

namespace swrun::meter {

// directives.cc: what the OpenMP directives say of a loop.
struct LoopDirective {
  bool among_threads = false, among_teams = false; // its trips are shared out
  bool in_blocks = true;                           // in one block for each, with the default schedule
  bool chunked = false;                            // in chunks that no schedule would split
  bool personal = false;                           // its code asks for the number of its thread
  bool orphaned = false;
  bool simd = false;
  HOST_WIDE_INT safelen = 0;
  std::set<std::string> privates;
  std::vector<Json> forwarded; // loads of what the trip before has stored, which GCC may keep in a register
};
LoopDirective *shared_directive(class loop *loop); // null if its trips need not be independent
LoopDirective *simd_directive(class loop *loop);
bool asks_for_thread(tree callee);
void read_directives(gimple_seq body);
void tag_loops(function *fn);

// clauses.cc: the clause that would stop a parallel construct from sharing a variable.
void find_clauses(gimple *construct);
std::string clause_for(const std::string &variable); // in the construct that the current function was made from
constexpr const char *simd_index_clause = "index";

// uses.cc: these add to a description.
void describe_use(Json &described, const Access &access);
void describe_sharing(Json &site, const Body &body);
bool is_counted(gimple *stmt);
void find_forwarded_loads(function *fn);

// marks.cc
void plan_marks(Plan &plan, function *fn);

// spins.cc
void summarise_for_spins(function *fn);

} // namespace swrun::meter

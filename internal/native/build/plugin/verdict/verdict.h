// A build for verdicts is not metered. Each function is written down as it
// enters SSA form, while its loops and names are still those of the source, and
// traces every access. internal/analysis/verdict/code.go is the reader of both.
#pragma once

#include "meter/meter.h"

namespace swrun::verdict {

using meter::Json;

// variables.cc: what the user would name in a clause.
std::string plain_name(tree identifier);
bool is_member_variable(tree ref);
bool is_descriptor_field(tree ref, const char *name = nullptr);
Json describe_variable(tree variable);
Json describe_register(tree name);

// extremes.cc: turns std::min and std::max of numbers into operations, in which a reduction can be seen.
void open_extremes(function *fn);

// A stretch of a block up to a call. Its record is a key, and then its words.
struct Record {
  basic_block bb;
  gimple *before = nullptr; // null for the end of the block
  std::vector<int> nodes;
  std::vector<tree> words;
  int call = 0;
  bool enters = false, heads = false, returns = false;
};

// listing.cc: a function as a graph of values. Nodes, variables, blocks and loops count from 1.
class Listing {
public:
  explicit Listing(function *fn);
  std::string str() const;
  std::vector<Record> records;

private:
  std::vector<basic_block> successors(basic_block bb) const;
  void order_blocks();
  void add_block(basic_block bb);
  void add_statement(gimple *stmt);
  void add_assignment(gassign *stmt);
  void add_call(gcall *call);
  bool add_bulk_call(gcall *call);
  int add_access(const char *op, tree ref, int stored);
  void add_range(const char *op, tree pointer, tree bytes);
  void end_record(gimple *before);
  int value(tree expr);
  int operand(tree expr);
  int address(tree ref);
  int offset(int base, tree bytes);
  int variable(tree ref);
  int node_of(tree name);
  int add(Json node, int id = 0);
  Json result(const std::string &op, tree lhs, const std::vector<int> &args);

  function *fn;
  std::set<basic_block> left_out;
  std::vector<basic_block> order;
  std::map<basic_block, int> block_ids;
  std::map<tree, int> node_ids, variable_ids;
  std::vector<Json> nodes, variables, blocks;
  std::vector<int> in_block;
  location_t where = UNKNOWN_LOCATION;
  Record record;
};

} // namespace swrun::verdict

// Translates Sunway assembly into ordinary statements, which are then metered and checked like any others.
// The driver wraps each routine of an assembly file in one asm statement.
#pragma once

#include "markers.h"
#include "plugin.h"

namespace swrun::assembly {

// text.cc
struct Instruction {
  std::string text; // as written
  std::string name; // empty for a label
  std::vector<std::string> operands;
  std::string relocation;
  std::string file; // if the text has line markers
  int line = 0;
  location_t where = UNKNOWN_LOCATION;
  size_t statement = 0; // which of its function's asm statements it is in
};
std::vector<Instruction> parse(const std::string &text, size_t number = 0);
bool is_in_name(char c);
// Gives null if the text is no expression, or if `lookup` does not know a name in it.
tree evaluate(const std::string &text, const std::function<tree(const std::string &)> &lookup = nullptr);
struct MemoryOperand {
  std::string offset, base;
};
MemoryOperand split_address(const std::string &operand);
int register_number(const std::string &operand); // -1 if it names none
constexpr int return_address = 26, stack_pointer = 30, zero_register = 31, first_float = 100;

// markers.cc
location_t translated_location(const char *file, int line, bool in_system_header = false);
void locate(std::vector<Instruction> &instructions, location_t statement);
size_t add_marker(const Marker &marker, tree value = NULL_TREE, bool uses_memory = false);
Marker &marker_at(size_t index);
void mark_routine(tree function);
tree scaffolding(tree type);

// values.cc. A letter names each way to read a register:
//   w a 64-bit word    d a double    s a float    L, D, S vectors of those    I a vector of 32-bit integers
enum Core { mpe = 1, first_cpe = 2, second_cpe = 4, any_core = 7 };
Core core();
int lanes();
tree view(char letter);
extern gimple_seq output;
void emit(tree statement);
void emit(gimple *statement);
gbind *emit_gap();
void fill_gap(gbind *gap, const std::function<void()> &write);
tree keep(tree expression);
tree word(uint64_t value);
tree binary(tree_code code, tree a, tree b);
tree compare(tree_code code, tree a, tree b);
tree choose(tree condition, tree a, tree b);
tree reinterpret(tree type, tree value);
int lanes_in(tree type);
tree lane(tree vector, int index);
tree lane(tree vector, tree index);
tree each_lane(tree type, const std::function<tree(int)> &value);
tree splat(tree type, tree value);
tree convert(tree value, tree type, tree before = NULL_TREE);
tree memory_at(tree address, tree type);
tree call_of(const std::string &name, tree result, const std::vector<tree> &arguments, bool variadic = false);

// registers.cc: a register is a variable for each of the ways in which it is read.
struct Register {
  int id;
  std::vector<tree> variables = {};
  bool written = false;
  bool narrow = false; // what was last put in it has 32 bits
  const Instruction *first_reader = nullptr;
};
class Registers {
public:
  Register &named(const std::string &name);
  tree read(Register &from, tree type);
  void write(Register &to, tree value, bool whole = false);
  bool load_operand(Register &to, tree value);
  void store_operand(Register &from, tree target);
  tree buffer(); // room for any register
  void finish(gbind *start);

  std::map<std::string, Register> all;

private:
  struct Write {
    Register *to;
    tree value;
    bool whole;
    gbind *gap;
  };
  std::vector<Write> writes;
  tree room = NULL_TREE;
};

// table.cc, which scalar.cc, vector.cc and chip.cc fill.
struct Operands {
  tree operator[](int i) const { return sources[i]; }
  tree state(const std::string &name) const;
  void set_state(const std::string &name, tree value) const;
  tree address_of(tree value) const;

  std::vector<tree> sources;
  Registers &registers;
  const Instruction &instruction;
  bool polls;  // it is a load that waits for a change
  bool narrow; // no source can be a whole address
};
// It gives the result, or the statement to carry out, or null if it has emitted all that it does.
using Meaning = std::function<tree(const Operands &)>;
enum class Flow { plain, bus, served, branch };
struct Definition {
  // A letter for each operand: one of a register's, or m for memory, a for an address that is not followed, t for a
  // label, or n for a number. A number may also stand for an integer register. The result has > before it.
  std::string shape;
  const char *kind; // what it costs as; null if nothing
  Meaning meaning;
  Flow flow = Flow::plain;
  int cores = any_core;
};
using Table = std::map<std::string, Definition>;
void define(Table &table, const std::string &names, const Definition &definition);
void define_scalars(Table &table);
void define_vectors(Table &table);
void define_chip(Table &table);
const Definition *definition_of(const Instruction &instruction);
bool is_kind(const Instruction &instruction, const char *kind);
std::string result_of(const Instruction &instruction);

// These serve scalars and lanes alike.
using Lanewise = std::function<tree(const std::vector<tree> &)>;
struct Operation {
  std::string name;
  const char *kind;
  int sources;
  Lanewise value;
};
std::vector<Operation> float_arithmetic(), float_choices(), logic();
const std::map<std::string, std::function<tree(tree)>> &conditions();
tree sign_extended(tree value);
tree multiply_add(tree a, tree b, tree c);

// translation.cc
struct Statement {
  gasm *source;
  gbind *replacement;
  std::map<int, tree> variables; // those declared to be in a numbered register
};
void translate(const std::vector<Statement> &statements, gbind *start);

// loops.cc
std::set<size_t> find_polls(const std::vector<Instruction> &instructions);
int find_label(const std::vector<Instruction> &instructions, size_t from, const std::string &name);

// calls.cc
struct Frame {
  tree top = NULL_TREE;
  const Instruction *refused = nullptr;
};
Frame make_frame(const std::vector<Instruction> &instructions);
tree call_outside(const std::string &name, tree pointer, tree stack, const std::function<tree(int, char)> &argument);
const char *math_routine(const std::string &name);

} // namespace swrun::assembly

// A write sets each of a register's variables, and GCC drops those that nothing goes on to read.
#include "assembly.h"

namespace swrun::assembly {
namespace {

constexpr int widest_register = 64; // in bytes

bool is_word(tree type) { return (INTEGRAL_TYPE_P(type) || POINTER_TYPE_P(type)) && int_size_in_bytes(type) <= 8; }

// The way to read a register that suits an operand's type, or null if it must go through memory.
tree view_for(tree type) {
  if (is_word(type))
    return view('w');
  HOST_WIDE_INT bytes = int_size_in_bytes(type);
  if (SCALAR_FLOAT_TYPE_P(type))
    return bytes == 8 ? view('d') : bytes == 4 ? view('s') : NULL_TREE;
  if (TREE_CODE(type) == RECORD_TYPE && first_field(type)) // a class of simd.h
    type = TREE_TYPE(first_field(type));
  if (!VECTOR_TYPE_P(type))
    return NULL_TREE;
  machine_mode element = TYPE_MODE(TREE_TYPE(type));
  tree whole = view(element == DFmode ? 'D' : element == SFmode ? 'S' : element == SImode ? 'I' : 'L');
  return int_size_in_bytes(whole) == bytes ? whole : NULL_TREE;
}

void assign(tree to, tree value) { emit(build2(MODIFY_EXPR, TREE_TYPE(to), to, value)); }

tree unaligned(tree type) { return build_aligned_type(TYPE_MAIN_VARIANT(type), BITS_PER_UNIT); }

} // namespace

Register &Registers::named(const std::string &name) {
  static int count;
  auto found = all.find(name);
  return (found != all.end() ? found : all.emplace(name, Register{++count}).first)->second;
}

tree Registers::read(Register &from, tree type) {
  for (tree variable : from.variables)
    if (TREE_TYPE(variable) == type)
      return variable;
  return from.variables.emplace_back(create_tmp_reg(type));
}

void Registers::write(Register &to, tree value, bool whole) {
  to.written = true;
  value = keep(value);
  writes.push_back({&to, value, whole, emit_gap()});
}

// Gives false if no register can hold it.
bool Registers::load_operand(Register &to, tree value) {
  tree type = TREE_TYPE(value), held = view_for(type);
  HOST_WIDE_INT bytes = int_size_in_bytes(type);
  if (bytes <= 0 || bytes > 8 * lanes())
    return false;
  if (!held) {
    assign(memory_at(buffer(), unaligned(view('L'))), build_zero_cst(view('L')));
    assign(memory_at(buffer(), unaligned(type)), value);
    value = memory_at(buffer(), unaligned(view('L')));
  } else if (is_word(type)) {
    value = bytes == 4 ? sign_extended(value) : fold_convert(held, value);
  } else {
    value = reinterpret(held, value);
  }
  value = keep(value);
  to.narrow = is_word(type) && bytes < 8;
  add_marker({Marker::input, to.id}, value);
  write(to, value, true);
  return true;
}

void Registers::store_operand(Register &from, tree target) {
  tree type = TYPE_MAIN_VARIANT(TREE_TYPE(target)), held = view_for(type);
  tree value = keep(read(from, held ? held : view('L')));
  add_marker({Marker::output, from.id}, value);
  if (!held)
    assign(memory_at(buffer(), unaligned(view('L'))), value);
  assign(target, !held           ? memory_at(buffer(), unaligned(type))
                 : is_word(type) ? fold_convert(type, value)
                                 : reinterpret(type, value));
}

tree Registers::buffer() {
  if (!room)
    room = scaffolding(build_array_type_nelts(char_type_node, widest_register));
  return build_fold_addr_expr(room);
}

void Registers::finish(gbind *start) {
  for (const Write &write : writes)
    fill_gap(write.gap, [&] {
      for (tree variable : write.to->variables)
        assign(variable, convert(write.value, TREE_TYPE(variable), write.whole ? NULL_TREE : variable));
    });
  fill_gap(start, [&] {
    for (auto &[name, held] : all)
      for (tree variable : held.variables)
        assign(variable, build_zero_cst(TREE_TYPE(variable)));
  });
}

// What an instruction keeps in a control register.
tree Operands::state(const std::string &name) const {
  Register &from = registers.named(name);
  from.first_reader = from.first_reader ? from.first_reader : &instruction;
  return keep(registers.read(from, view('w')));
}

void Operands::set_state(const std::string &name, tree value) const { registers.write(registers.named(name), value); }

// Puts a register in memory, for the glue.
tree Operands::address_of(tree value) const {
  assign(memory_at(registers.buffer(), unaligned(TREE_TYPE(value))), value);
  return registers.buffer();
}

} // namespace swrun::assembly

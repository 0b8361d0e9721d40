// The x86-64 code that the plugin writes.
#pragma once

namespace swrun::processor {

// GCC's rules for this processor are the ones that the others are made to follow.
constexpr bool is_the_pattern = true;

// Jumps to the label %s.
constexpr const char *jump = "\tjmp %s\n", *jump_if_on_cpe = "\tcmpl $0, swrun_on_cpe(%%rip)\n\tjne %s\n";

// At a function's entry, passes the text at the next label 1, and the return address.
constexpr const char *pass_text_and_caller = "\tleaq 1f(%rip), %rdi\n\tmovq (%rsp), %rsi\n";

// Traps if operand 0 is zero, where a division does not.
constexpr const char *check_divisor = "";

// Eight bytes that give the place of a thread-local variable.
inline std::string thread_local_offset(const std::string &symbol, long offset) {
  return "\t.quad " + symbol + "@dtpoff + " + std::to_string(offset) + "\n";
}

// Adds the product of the vectors 2 and 3 to 0, unless operand 1 is zero.
constexpr const char *vector_register = "x";
inline std::string multiply_add(bool doubles) {
  return std::string("test %1, %1; jz 1f; vfmadd231p") + (doubles ? "d" : "s") + " %2, %3, %0; 1:";
}

} // namespace swrun::processor

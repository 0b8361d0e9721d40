// The arm64 code that the plugin writes. The file for x86-64 says what each piece does.
#pragma once

namespace swrun::processor {

constexpr bool is_the_pattern = false;

// A conditional branch would not reach another section.
constexpr const char *jump = "\tb %s\n", *jump_if_on_cpe = "\tadrp x16, swrun_on_cpe\n"
                                                           "\tldr w16, [x16, :lo12:swrun_on_cpe]\n"
                                                           "\tcbz w16, . + 8\n"
                                                           "\tb %s\n";

constexpr const char *pass_text_and_caller = "\tadr x0, 1f\n\tmov x1, x30\n";

// The loader knows this number.
constexpr const char *check_divisor = "cbnz %x0, . + 8; brk 0xd1";

// The assembler has this relocation only for instructions, so package arch reads it from two of them.
inline std::string thread_local_offset(const std::string &symbol, long offset) {
  std::string place = symbol + " + " + std::to_string(offset) + "\n";
  return "\tmovz x0, :dtprel_g1:" + place + "\tmovk x0, :dtprel_g0_nc:" + place;
}

constexpr const char *vector_register = "w";
inline std::string multiply_add(bool doubles) {
  return doubles ? "fmla %0.2d, %2.2d, %3.2d" : "fmla %0.4s, %2.4s, %3.4s";
}

} // namespace swrun::processor

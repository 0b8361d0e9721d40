/* The C function that the driver puts around each routine of an assembly file. It takes the host's
   arguments, and sets the registers in which the chip would have passed them. */
#ifndef SWRUN_ASSEMBLY_H
#define SWRUN_ASSEMBLY_H

#include <stdarg.h>

#define SWRUN_REGISTER_ARGUMENTS 6
#define SWRUN_STACK_ARGUMENTS 26

/* Before a function's name, these name a string of letters for its result and its arguments. */
#define SWRUN_CALLED "swrun_called_"
#define SWRUN_DEFINED "swrun_defined_"

typedef float swrun_host_float __attribute__((vector_size(16)));

/* Where floating-point numbers and vectors go. */
enum swrun_convention { SWRUN_ONE_FILE, SWRUN_FLOATS_APART, SWRUN_VECTORS_APART };

struct swrun_routine {
  long registers[2][SWRUN_REGISTER_ARGUMENTS][8]; /* the usual ones, and those that are apart */
  long stack[SWRUN_STACK_ARGUMENTS];
  int stacked, convention;
  const char *signature;
  long integers[6];
  swrun_host_float floats[8];
};

struct swrun_result {
  long integer;
  double real;
};

#ifdef __SWRUN_GENERATION__
void swrun_asm_enter(struct swrun_routine *routine, va_list rest);
struct swrun_result swrun_asm_leave(const struct swrun_routine *routine);

#ifdef __sw_slave__
#define SWRUN_SIDE "slave_"
#else
#define SWRUN_SIDE ""
#endif

#if !defined __sw_slave__
#define SWRUN_CONVENTION SWRUN_FLOATS_APART, 32
#define SWRUN_APART(each) \
  each(0, "$f16") each(1, "$f17") each(2, "$f18") each(3, "$f19") each(4, "$f20") each(5, "$f21")
#define SWRUN_RESULT_APART "$f0"
#elif __SWRUN_GENERATION__ != 1
#define SWRUN_CONVENTION SWRUN_VECTORS_APART, 64
#define SWRUN_APART(each) each(0, "$48") each(1, "$49") each(2, "$50") each(3, "$51") each(4, "$52") each(5, "$53")
#define SWRUN_RESULT_APART "$32"
#else
#define SWRUN_CONVENTION SWRUN_ONE_FILE, 32
#define SWRUN_APART(each)
#define SWRUN_RESULT_APART "$31"
#endif

#define SWRUN_FIRST(first, second) first
#define SWRUN_SECOND(first, second) second
#define SWRUN_PICK(which, pair) which(pair)
typedef long swrun_register
    __attribute__((vector_size(SWRUN_PICK(SWRUN_SECOND, SWRUN_CONVENTION)), may_alias, aligned(8)));

#define SWRUN_HELD(file, i) (*(swrun_register *)swrun_scaffolding.registers[file][i])
#define SWRUN_USUAL(i, name) register swrun_register swrun_usual##i __asm__(name) = SWRUN_HELD(0, i);
#define SWRUN_OTHER(i, name) register swrun_register swrun_other##i __asm__(name) = SWRUN_HELD(1, i);

/* The text's operand %0 is the routine's state. Any others are the addresses of symbols. */
#define SWRUN_ROUTINE(name, text, ...)                                                                               \
  extern const char swrun_called_##name[] __asm__(SWRUN_CALLED SWRUN_SIDE #name) __attribute__((weak));              \
  struct swrun_result name(long i0, long i1, long i2, long i3, long i4, long i5, swrun_host_float f0,                \
                           swrun_host_float f1, swrun_host_float f2, swrun_host_float f3, swrun_host_float f4,       \
                           swrun_host_float f5, swrun_host_float f6, swrun_host_float f7, ...) {                     \
    struct swrun_routine swrun_scaffolding = {                                                                       \
        .convention = SWRUN_PICK(SWRUN_FIRST, SWRUN_CONVENTION), .signature = swrun_called_##name,                   \
        .integers = {i0, i1, i2, i3, i4, i5}, .floats = {f0, f1, f2, f3, f4, f5, f6, f7}};                           \
    va_list swrun_scaffolding_rest;                                                                                  \
    va_start(swrun_scaffolding_rest, f7);                                                                            \
    swrun_asm_enter(&swrun_scaffolding, swrun_scaffolding_rest);                                                     \
    va_end(swrun_scaffolding_rest);                                                                                  \
    SWRUN_USUAL(0, "$16") SWRUN_USUAL(1, "$17") SWRUN_USUAL(2, "$18")                                                \
    SWRUN_USUAL(3, "$19") SWRUN_USUAL(4, "$20") SWRUN_USUAL(5, "$21")                                                \
    SWRUN_APART(SWRUN_OTHER)                                                                                         \
    register swrun_register swrun_usual __asm__("$0") = {0}, swrun_other __asm__(SWRUN_RESULT_APART) = {0};          \
    __asm__ volatile("swrun_stack_arguments %0, $sp\n" text "\n.Lswrun_return:"                                       \
                     : : "r"(&swrun_scaffolding)__VA_ARGS__);                                                        \
    SWRUN_HELD(0, 0) = swrun_usual;                                                                                  \
    SWRUN_HELD(1, 0) = swrun_other;                                                                                  \
    return swrun_asm_leave(&swrun_scaffolding);                                                                      \
  }
#endif

#endif

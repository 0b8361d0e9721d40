// Passes arguments and results between the host's calling convention and the chip's. A signature has a letter for the
// result, and one for each argument:
//   l a long or a pointer    i a shorter integer    d a double    f a float
//   F, G four or eight floats    V, W any other vector of 32 or 64 bytes    ? anything else
#include <string.h>
#include <swrun_assembly.h>
#include <swrun_calls.h>

#include "call.h"
#include "ldm_addresses.h"

typedef long bytes32 __attribute__((vector_size(32)));
typedef long bytes64 __attribute__((vector_size(64)));

union value {
  long words[8];
  double doubles[8];
  float floats[8];
  swrun_host_float in_register;
  bytes32 narrow;
  bytes64 wide;
};

static void refuse(const char *reason) { swrun_refuse("this call", reason); }

static int is_one_of(char letter, const char *letters) {
  while (*letters && *letters != letter) letters++;
  return *letters;
}

static int floats_in(char letter) { return letter == 'f' ? 1 : letter == 'F' ? 4 : letter == 'G' ? 8 : 0; }
static int is_in_memory(char letter) { return is_one_of(letter, "GVW"); }

static int is_apart(const struct swrun_routine *routine, char letter) {
  return routine->convention != SWRUN_ONE_FILE &&
         is_one_of(letter, routine->convention == SWRUN_FLOATS_APART ? "dfFGVW" : "FGVW");
}

// A spawned routine has no caller that could say.
static const char *signature_of(const struct swrun_routine *routine) {
  return routine->signature ? routine->signature : "lllllll";
}

void swrun_asm_enter(struct swrun_routine *routine, va_list rest) {
  const char *letters = signature_of(routine);
  if (is_one_of(*letters, "?F"))
    refuse("a routine in assembly cannot return a structure or a floatv4; store it through a pointer");
  int integers = is_in_memory(*letters), floats = 0, placed[2] = {0};
  while (*++letters) {
    char letter = *letters;
    union value value;
    value.wide = (bytes64){0};
    if (letter == '?') refuse("a routine in assembly cannot take a structure or a half by value; pass its address");
    if (letter == 'l' || letter == 'i')
      value.words[0] = integers < 6 ? routine->integers[integers++] : va_arg(rest, long);
    else if (letter == 'W')
      value.wide = va_arg(rest, bytes64);
    else if (is_in_memory(letter))
      value.narrow = va_arg(rest, bytes32);
    else if (floats < 8)
      value.in_register = routine->floats[floats++];
    else
      value.doubles[0] = va_arg(rest, double);
    if (letter == 'i') value.words[0] = (int)value.words[0];
    for (int i = floats_in(letter); i--;) value.doubles[i] = value.floats[i];

    int file = is_apart(routine, letter), place = placed[routine->convention == SWRUN_VECTORS_APART && file]++;
    if (place < SWRUN_REGISTER_ARGUMENTS) {
      memcpy(routine->registers[file][place], &value, sizeof value);
      continue;
    }
    if (routine->stacked == SWRUN_STACK_ARGUMENTS || is_one_of(letter, "FGVWf"))
      refuse("a routine in assembly can take at most 32 arguments, and floats or vectors only in registers");
    routine->stack[routine->stacked++] = value.words[0];
  }
}

void swrun_asm_stack_arguments(const struct swrun_routine *routine, long *stack) {
  for (int i = 0; i < routine->stacked; i++) stack[i] = routine->stack[i];
}

struct swrun_result swrun_asm_leave(const struct swrun_routine *routine) {
  char letter = *signature_of(routine);
  union value value;
  memcpy(&value, routine->registers[is_apart(routine, letter)][0], sizeof value);
  for (int i = 0; i < floats_in(letter); i++) value.floats[i] = value.doubles[i];
  if (!is_in_memory(letter)) return (struct swrun_result){value.words[0], value.doubles[0]};
  memcpy((void *)routine->integers[0], &value, letter == 'W' ? 64 : 32);
  return (struct swrun_result){routine->integers[0], 0};
}

void swrun_asm_check_call(const char *signature) {
  if (signature && signature[strspn(signature, "li")])
    refuse("assembly can call only a function that takes and returns integers and pointers, or one of libm");
}

// The chip extends an int's sign through its register. A library does not say what it returns.
long swrun_asm_result(const char *signature, unsigned long value) {
  return (signature ? *signature == 'i' : value >> 32 == 0) ? (int)value : (long)value;
}

long swrun_asm_peek(const long *word) { return *word; }

void swrun_asm_clear(char *stack, long bytes) { memset(stack, 0, bytes); }

// Makes an address in the CPE's LDM of one that has lost its high half.
unsigned long swrun_asm_widen(unsigned long address) {
  unsigned long high = address >> 32;
  return high == 0 || high == 0xffffffff ? swrun_self.ldm_tls + address % SWRUN_LDM_SLOT : address;
}

// The conversions of halves under -mslave-bf16. Here a _Float16 only carries the bits.
#include <stdint.h>

typedef union {
  _Float16 half;
  uint16_t bits;
} Half;

typedef union {
  float value;
  uint32_t bits;
} Single;

float swrun_bfloat16_to_float(_Float16 x) { return (Single){.bits = (uint32_t)(Half){x}.bits << 16}.value; }
double swrun_bfloat16_to_double(_Float16 x) { return swrun_bfloat16_to_float(x); }
long double swrun_bfloat16_to_extended(_Float16 x) { return swrun_bfloat16_to_float(x); }

// It rounds to the nearest, and a tie to the even one.
_Float16 swrun_bfloat16_from_float(float x) {
  uint32_t bits = (Single){x}.bits, quiet = 1 << 22;
  uint32_t rounded = x != x ? bits | quiet : bits + 0x7fff + (bits >> 16 & 1);
  return (Half){.bits = rounded >> 16}.half;
}

// An inexact float is made odd, so that rounding twice cannot make a tie.
_Float16 swrun_bfloat16_from_extended(long double x) {
  Single near = {x};
  if (x == x && near.value != x && near.bits % 2 == 0)
    near.bits += __builtin_fabsl(x) > __builtin_fabsf(near.value) ? 1 : -1;
  return swrun_bfloat16_from_float(near.value);
}

_Float16 swrun_bfloat16_from_double(double x) { return swrun_bfloat16_from_extended(x); }

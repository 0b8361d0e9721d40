#include <simd.h>
#include <slave.h>

static volatile double large = 1e30, tie = 1 + 0x1p-8, past_tie = 1 + 0x1p-8 + 0x1p-40;
static volatile float16 constant = 3.140625;

void check(void) {
  if (_PEN) return;
  float16v32 v = (float16)large, sum = simd_vaddh(v, v);
  simd_print_float16v32_X(simd_set_float16v32(constant, tie, past_tie, sum[31], sqrth(4), simd_vcpyseh(-8, constant)[0],
                                              (v < sum)[0], simd_vfcvtsh(large, 0)[0]));
}

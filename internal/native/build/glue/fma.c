// Multiply-adds of simd.h, for a host that has no such instruction.
#include <math.h>

#include "floating.h"

typedef double doubles __attribute__((vector_size(16)));
typedef float floats __attribute__((vector_size(16)));

int swrun_host_has_fma;

__attribute__((constructor)) static void ask_host(void) { swrun_host_has_fma = has_multiply_add(); }

doubles swrun_fma_doubles(doubles a, doubles b, doubles c) {
  return (doubles){fma(a[0], b[0], c[0]), fma(a[1], b[1], c[1])};
}

floats swrun_fma_floats(floats a, floats b, floats c) {
  for (int i = 0; i < 4; i++)
    c[i] = fmaf(a[i], b[i], c[i]);
  return c;
}

/* Runs the kernel that its argument names: on the CPEs, or as plain loops if built by stock GCC. */
#include <stdio.h>
#include <string.h>

#include "kernels.h"

#ifdef __sw_host__
#include <athread.h>
#define RUN(kernel) { extern void SLAVE_FUN(kernel)(void); athread_init(); athread_spawn(kernel, 0); athread_join(); }
#else
#define RUN(kernel) { extern void kernel(void); kernel(); }
#endif

#define ALIGNED __attribute__((aligned(128)))
double x[SIDE][SIDE] ALIGNED, y[SIDE][SIDE] ALIGNED, z[SIDE][SIDE] ALIGNED;

int main(int argc, char **argv) {
  /* Whole numbers, so that neither the order of sums nor fusing changes the result. */
  for (int i = 0; i < SIDE; i++)
    for (int j = 0; j < SIDE; j++)
      x[i][j] = (i + j) & 7, y[i][j] = (i ^ j) & 3;
#define REPEAT(kernel, times) for (int n = 0; argc > 1 && !strcmp(argv[1], #kernel) && n < times; n++) RUN(kernel)
  REPEAT(product, 4)
  REPEAT(stencil, 300)
  REPEAT(axpy, 300)
  REPEAT(overlapped, 300)
  double sum = 0;
  for (int i = 0; i < SIDE; i++)
    for (int j = 0; j < SIDE; j++)
      sum += z[i][j] * ((i + 3 * j) & 15);
  printf("%.17g\n", sum);
  return sum == 0;
}

// Each region is one loop on one CPE, over arrays on its stack.
#include <math.h>
#include <stdio.h>

enum { N = 2000, TIMES = 50 };
int length = N;
double result;

#define KERNEL(...)                                        \
  {                                                        \
    double x[N], y[N], sum = 1;                            \
    int n = length;                                        \
    for (int i = 0; i < n; i++) x[i] = y[i] = i % 4;       \
    for (int time = 0; time < TIMES; time++) {             \
      __VA_ARGS__;                                         \
      __asm__ volatile("" ::"r"(x), "r"(y) : "memory");    \
    }                                                      \
    result = sum;                                          \
  }

int main(void) {
  // nothing
#pragma omp target parallel num_threads(1) map(from : result)
  KERNEL()
  // dot
#pragma omp target parallel num_threads(1) map(from : result)
  KERNEL(for (int i = 0; i < n; i++) sum += x[i] * y[i])
  // simd
#pragma omp target parallel num_threads(1) map(from : result)
  KERNEL(_Pragma("omp simd reduction(+ : sum)") for (int i = 0; i < n; i++) sum += x[i] * y[i])
  // axpy
#pragma omp target parallel num_threads(1) map(from : result)
  KERNEL(for (int i = 0; i < n; i++) y[i] += 3 * x[i])
  // recurrence
#pragma omp target parallel num_threads(1) map(from : result)
  KERNEL(for (int i = 1; i < n; i++) y[i] = 1 / (y[i - 1] + x[i] + 1))
  // rarely
#pragma omp target parallel num_threads(1) map(from : result)
  KERNEL(for (int i = 0; i < n; i++) if (x[i] == 3) y[i] = exp(-y[i]))
  // always
#pragma omp target parallel num_threads(1) map(from : result)
  KERNEL(for (int i = 0; i < n; i++) y[i] = exp(-y[i]))
  // nest
#pragma omp target parallel num_threads(1) map(from : result)
  KERNEL(for (int i = 0; i < n; i += 10) for (int j = 0; j < 10; j++) sum = x[i + j] / (sum + 1))
  puts(result > 0 ? "ok" : "wrong");
  fflush(stdout);
}

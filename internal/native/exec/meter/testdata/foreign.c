// Calls a library that may or may not have been built by swrun. An argument makes the CPEs call it.
#include <math.h>

enum { N = 192 };
static double a[N * N], b[N * N], c[N * N];
void multiply(int n, const double *a, const double *b, double *c);
void (*volatile by_pointer)(int, const double *, const double *, double *) = multiply;

int main(int argc, char **argv) {
  (void)argv;
#pragma omp target teams distribute parallel for
  for (int i = 0; i < N * N; i++) {
    a[i] = sin(i);
    b[i] = cos(i);
    if (argc > 1) by_pointer(1, a, b, c); // on a CPE
  }
  multiply(N, a, b, c);
  by_pointer(N, a, b, c);
}

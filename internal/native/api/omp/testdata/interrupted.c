/* A race, and then a loop that touches no memory and would run for hours. */
#include <stdio.h>
double total, u[4096];

int main(int argc, char **argv) {
  double s = 0;
  (void)argv;
#pragma omp target teams distribute parallel for map(total, u)
  for (int i = 0; i < 4096; i++) total += u[i]++;
#pragma omp target teams distribute parallel for reduction(+ : s)
  for (long i = 0; i < 4000000000000L * argc; i++) s += 1.0 / (i + 1.0);
  printf("%g\n", s);
}

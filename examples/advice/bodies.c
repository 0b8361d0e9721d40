// Gravity between all pairs, with no directives. -DFOLLOWED ports the nest that swrun advise names.
#include <math.h>
#include <stdio.h>

enum { N = 700, STEPS = 4 };
static double x[N], y[N], pull[N], speed[N];

__attribute__((noinline)) static double attraction(int i) {
  double sum = 0;
  for (int j = 0; j < N; j++) {
    double dx = x[j] - x[i], dy = y[j] - y[i], square = dx * dx + dy * dy + 1e-3;
    sum += dx / (square * sqrt(square));
  }
  return sum;
}

int main(void) {
  for (int i = 0; i < N; i++)
    x[i] = i % 27, y[i] = i / 27;
  for (int step = 0; step < STEPS; step++) {
#ifdef FOLLOWED
#pragma omp target teams distribute parallel for
#endif
    for (int i = 0; i < N; i++)
      pull[i] = attraction(i);
    for (int i = 0; i < N; i++)
      x[i] += 0.01 * (speed[i] += 0.01 * pull[i]);
  }
  printf("x %.6f\n", x[5]);
}

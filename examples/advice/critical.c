// Every row adds to the total under a lock. -DFOLLOWED has each CPE add once.
#include <math.h>
#include <stdio.h>

enum { ROWS = 4096, COLUMNS = 100 };

static double row_sum(int j) {
  double sum = 0;
  for (int i = 0; i < COLUMNS; i++)
    sum += sqrt(i + j);
  return sum;
}

int main(void) {
  double total = 0;
#pragma omp target parallel map(total)
  {
#ifdef FOLLOWED
    double own = 0;
#pragma omp for nowait
    for (int j = 0; j < ROWS; j++)
      own += row_sum(j);
#pragma omp critical
    total += own;
#else
#pragma omp for
    for (int j = 0; j < ROWS; j++) {
      double sum = row_sum(j);
#pragma omp critical
      total += sum;
    }
#endif
  }
  printf("total %.6g\n", total);
}

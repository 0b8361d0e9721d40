// One loop of each kind that swrun port must tell apart.
#include <math.h>
#include <omp.h>
#include <stdio.h>

enum { N = 16384, LEVELS = 4, ROWS = 64, LONG = 40000 };
double shape(double x);
double a[N], b[N], c[N], d[N], e[N], f[N], g[N], grid[LEVELS][ROWS][64], column[64];
int order[N], now = 3;
#pragma omp threadprivate(now)

void few_levels(void) {
  for (int k = 0; k < LEVELS; k++)
    for (int j = 0; j < ROWS; j++)
      for (int i = 0; i < 64; i++)
        grid[k][j][i] = shape(i + j * k);
}

void uneven(void) {
  for (int i = 0; i < 1024; i++) {
    double x = i;
    for (int k = 0; k < (i < 64 ? 800 : 4); k++)
      x = sqrt(x + k);
    a[i] = x;
  }
}

void large_scratch(void) {
  double scratch[LONG];
  for (int j = 0; j < 64; j++) {
    for (int i = 0; i < LONG; i += 64)
      scratch[i] = exp(1. / (i + j + 1));
    column[j] = scratch[64 * j];
  }
}

void counted(void) {
  for (int i = 0; i < N; i++)
    b[i] = log(i + now);
}

double threaded(void) {
  double sum = 0, x;
#pragma omp parallel for private(x) reduction(+:sum) num_threads(2)
  for (int i = 0; i < N; i++) {
    x = floor(8 * cos(i));
    sum += x;
  }
  return sum;
}

// Its directive is wrong for the CPEs, and only the output shows it.
void miscounted(void) {
#pragma omp parallel for num_threads(1)
  for (int i = 0; i < N; i++)
    g[i] = log(i + 1) + omp_get_num_threads();
}

void recurrence(void) {
  for (int i = 1; i < N; i++)
    c[i] = cos(c[i - 1]);
}

void scatter(void) {
  for (int i = 0; i < N; i++)
    d[order[i]] = log(i + 1);
}

int main(void) {
  for (int i = 0; i < N; i++)
    order[i] = N - 1 - i;
  few_levels();
  uneven();
  large_scratch();
  counted();
  miscounted();
  recurrence();
  scatter();
  printf("%g %g %g %g %g %g %g %g\n", grid[3][5][7], a[9], column[9], b[9], threaded(), g[9], c[9], d[9]);
}

// Each loop's line ends in its verdict, and in its clauses or a part of its reason.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 40 };
double a[4 * N], b[4 * N], grid[N][N], total, scratch[N];
int index_of[N];
double twice(double x);
void smooth(double *to, const double *from, int n);

static void scalars(int n) {
  double t, last, sum = 0, most = 0, least = 9, old = 0, found = 0;
  int i, j, count = 0, where = 0;
  for (i = 0; i < n; i++) { // parallel: private(t)
    t = b[i];
    a[i] = t * t;
  }
  for (i = 0; i < n; i++) // parallel: private(j)
    for (j = 0; j < n; j++) // parallel:
      grid[i][j] = i + j;
  for (i = 0; i < n; i++) { // parallel: lastprivate(last)
    last = b[i];
    a[i] = last;
  }
  total = last;
  for (i = 0; i < n; i++) { // parallel: reduction(+:sum)
    double square = a[i] * a[i];
    sum += square;
  }
  for (i = 0; i < n; i++) // parallel: reduction(max:most)
    if (fabs(a[i]) > most) most = fabs(a[i]);
  for (i = 0; i < n; i++) // parallel: reduction(min:least)
    least = least < b[i] ? least : b[i];
  for (i = 0; i < n; i++) // parallel: reduction(+:count)
    if (b[i] > 3) count++;
  for (i = 0; i < n; i++) // parallel: reduction(+:total)
    total += b[i];
  for (i = 0; i < n; i++) { // carried: sum carries
    sum += b[i];
    a[i] = sum;
  }
  for (i = 0; i < n; i++) // carried: sum carries
    sum = b[i] - sum;
  for (i = 0; i < n; i++) { // carried: old carries
    a[i] = old;
    old = b[i];
  }
  for (i = 0; i < n; i++) // carried: not every trip sets found
    if (b[i] > 3) found = b[i];
  for (i = 0; i < n; i++) // carried:
    if (b[i] > most) most = b[i], where = i;
  for (i = 0; i < n; i++) // carried: not every trip sets last
    for (j = 0; j < n; j++)
      if (b[i] > 3) last = b[j];
  for (i = 0; i < n; i++) // carried: end early
    if (b[i] < 0) break;
  printf("%g %g %g %g %g %d %d\n", last, sum, most, least, found, count, where);
}

static void arrays(int n, int far) {
  for (int i = 1; i < n; i++) // carried: a carries
    a[i] = a[i - 1] + 1;
  for (int i = 0; i < n; i++) // carried: a later trip overwrites
    a[i] = a[i + 1];
  for (int i = 0; i < n; i++) // parallel:
    a[2 * i] = a[2 * i + 1];
  for (int i = 0; i < n; i++) // parallel:
    a[i] = b[index_of[i]];
  for (int i = 0; i < n; i++) // unproved: comes from data
    a[index_of[i]] = b[i];
  for (int i = 1; i < n; i++) // unproved: never taken
    if (b[i] < 0) a[i] = a[i - 1];
  for (int i = 0; i < n; i++) // parallel:
    if (b[i] < 0) a[i] = 0;
  for (int i = 1; i < n; i++) // unproved: which branches
    if (index_of[i] % 2) a[i] = a[i - 1];
  for (int i = 0; i < n; i++) // unproved: the value of far
    a[i + far] = a[i];
  for (int i = 0; i < n; i++) // unproved: bounds
    a[i + 2 * N] = a[i];
  for (int i = 0; i < N; i++) // parallel:
    a[i + 2 * N] = a[i];
  for (int i = 1; i < n; i++) // parallel:
    a[i] = a[0];
  for (int i = 1; i < n; i++) // carried: grid carries
    for (int j = 0; j < n; j++) // parallel:
      grid[i][j] += grid[i - 1][j];
  for (int i = 0; i < n; i++) // io:
    if (b[i] < 0) printf("%d\n", i);
}

static void scratch_arrays(int n) {
  double work[N], some[N], *heap = malloc(sizeof work);
  for (int i = 0; i < n; i++) { // parallel: private(work)
    for (int j = 0; j < n; j++) work[j] = grid[i][j]; // parallel:
    for (int j = 0; j < n; j++) grid[i][j] = work[n - 1 - j]; // parallel:
  }
  for (int i = 0; i < n; i++) { // parallel: firstprivate(scratch) lastprivate(scratch)
    for (int j = 0; j < n; j++) scratch[j] = grid[i][j]; // parallel:
    a[i] = scratch[3];
  }
  for (int i = 0; i < n; i++) { // carried: local variable
    heap[0] = b[i];
    a[i] = heap[0];
  }
  for (int i = 0; i < n; i++) { // unproved: depends on data
    if (b[i] > 0) some[0] = b[i];
    a[i] = some[0];
  }
  for (int i = 0; i < n; i++) { // parallel:
    double own[N];
    memcpy(own, grid[i], sizeof own);
    smooth(grid[i], own, n);
  }
  free(heap);
}

static void pointers(int n, double *flat, double *same) {
  double *rows[N];
  for (int i = 0; i < n; i++) rows[i] = grid[i]; // parallel:
  for (int i = 0; i < n; i++) // parallel:
    for (int j = 0; j < n; j++) rows[i][j] = twice(b[j]); // parallel:
  for (int i = 0; i < n - 2; i++) // parallel:
    for (int j = 1; j < n - 2; j++) // carried: flat carries
      flat[i * (n - 1) + j] += flat[i * (n - 1) + j - 1];
  int rows_used = n / 4, width = n / 2;
  for (int i = 0; i < rows_used; i++) // parallel:
    for (int j = 0; j < width + 1; j++) { // parallel:
      flat[i * (width + 1) + j] = 1;
      flat[(rows_used + 1) * (width + 1) + i * (width + 1) + j] = 2;
    }
  for (int i = 1; i < n; i++) flat[i] = same[i - 1]; // carried: flat carries
  for (int i = 0; i < n; i++) a[i] = rand(); // unproved: calls rand
}

// Each of these is free of dependences in this run only because of the value of p.
static void bounds(int n, int p) {
  for (int i = p; i < N; i++) a[i] += a[3]; // unproved: in another trip
  for (int i = p; i < N; i++) a[i] = a[N - 1 - i]; // unproved: in another trip
  for (int i = p; i < N; i++) a[i] = a[i - p]; // unproved: in another trip
  for (int i = 1; i < N - 1; i += p / 10) a[i] = a[i - 1] + a[i + 1]; // unproved: in another trip
  for (int i = 0; i < N - 8; i += 2) // unproved: in another trip
    for (int k = i; k <= i + p / 20; k++) a[k] += i;
  for (int i = 0; i < N; i += p) // parallel:
    for (int k = i; k < i + p; k++) a[k] += i;
  for (int tile = 0; tile < n; tile += 4) // parallel:
    for (int i = tile; i < tile + 4; i++)
      for (int j = 0; j < n; j++) grid[i][j] = i;
}

static int flags(int n) {
  int found = 0, all = 1, last = n, once = 0;
  for (int i = 0; i < n; i++) // parallel: reduction(|:found) reduction(&:all)
    if (b[i] > 7) found = 1;
    else all = 0;
  for (int i = 0; i < n; i++) // carried: not every trip sets last
    if (b[i] > 7) last = 1;
  for (int i = 0; i < n; i++) { // carried: once
    if (b[i] > 7) once = 1;
    a[i] = once;
  }
  return found + all + last + once;
}

int main(int argc, char **argv) {
  int n = N + 1 - argc;
  for (int i = 0; i < N; i++) b[i] = i + 1, index_of[i] = N - 1 - i; // parallel:
  scalars(n);
  arrays(n, 2 * n);
  scratch_arrays(n);
  pointers(n, grid[0], grid[0]);
  bounds(n, n / 2);
  return flags(n) == 0 || argv[0] == NULL;
}

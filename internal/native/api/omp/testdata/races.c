/* Races, each with a twin that is right. With an argument it runs the twins.
   A comment at a line gives the finding's severity, its kind and a part of its text. */
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

#define N 512
#define CASE __attribute__((noinline)) static void

double a[N], b[N], x[64 * 32], y[64 * 32], grid[N][40], partial[64], work[8], total, top, scale;
int cell[N], found, calls, step, seen[64], ready, counts[64][8];
volatile int hits, turn;

CASE missing_clauses(void) {
#pragma omp target teams distribute parallel for map(total, top, scale, work)
  for (int i = 0; i < N; i++) {
    total += a[i]; /* error data-race: private(scale, work) reduction(+:total) reduction(max:top) */
    scale = a[i] + i;
    for (int k = 0; k < 8; k++) work[k] = scale * k;
    b[i] = work[cell[i] % 8];
    if (a[i] + i > top) top = a[i] + i;
  }
}

CASE clauses(void) {
#pragma omp target teams distribute parallel for private(scale, work) reduction(+ : total) reduction(max : top)
  for (int i = 0; i < N; i++) {
    total += a[i];
    scale = a[i] + i;
    for (int k = 0; k < 8; k++) work[k] = scale * k;
    b[i] = work[cell[i] % 8];
    if (a[i] + i > top) top = a[i] + i;
  }
}

CASE same_value(int right) {
#pragma omp target teams distribute parallel for map(found)
  for (int i = 0; i < N; i++)
    if (cell[i] >= 0 && (!right || i == 5)) found = 1; /* warning data-race: the same value */
}

CASE trips_on_one_cpe(int right) {
#pragma omp target teams distribute parallel for
  for (int e = 0; e < N; e++) a[right ? e : cell[e]] += 1; /* warning latent-race: earlier trip */
}

CASE rows_on_one_cpe(int right, int n) {
#pragma omp target teams distribute parallel for
  for (int j = 0; j < N; j++) {
    int row = right ? j : cell[j];
    b[j] = j;
    for (int k = 0; k < n; k++) grid[row][k] += b[j]; /* warning latent-race: "grid" */
  }
}

CASE data_of_each_thread(int n) {
#pragma omp target parallel
  {
    int me = omp_get_thread_num();
#pragma omp for
    for (int i = 0; i < N; i++) partial[me] += a[i], counts[me][cell[i] % 8]++;
  }
#pragma omp target parallel
  {
    double *own = malloc(n * sizeof *own);
#pragma omp for
    for (int j = 0; j < N; j++) {
      for (int k = 0; k < n; k++) own[k] = j + k;
      for (int k = 0; k < n; k++) grid[j][k] = own[n - 1 - k];
    }
    free(own);
  }
#pragma omp target parallel for schedule(static, 2)
  for (int e = 0; e < N; e++) a[cell[e]] += 1;
#pragma omp target parallel for num_threads(1)
  for (int e = 1; e < N; e++) a[e] += a[e - 1];
#pragma omp target parallel for
  for (int e = 0; e < N; e++) {
#pragma omp critical
    a[cell[e]] += 1;
  }
}

CASE lanes(int n) {
#pragma omp target teams distribute parallel for
  for (int j = 0; j < 64; j++) {
#pragma omp simd
    for (int k = 1; k < n; k++) grid[j][k] = grid[j][k - 1] + 1; /* error data-race: another lane */
  }
}

CASE lanes_apart(int n, int distance, int right) {
  if (right) {
#pragma omp simd safelen(3)
    for (int k = 3; k < n; k++) a[k] = a[k - 3] + 1;
  }
#pragma omp simd
  for (int k = 20; k < n; k++) a[k] = a[k - distance] + 1; /* warning latent-race: simd */
}

CASE volatile_count(int right) {
#pragma omp target teams distribute parallel for map(hits)
  for (int i = 0; i < N; i++) {
    if (right) {
#pragma omp critical
      hits++;
    } else {
      hits++; /* error data-race: volatile does not make an update atomic */
    }
  }
#pragma omp target parallel map(turn)
  {
    while (turn != omp_get_thread_num()) continue;
    turn++;
  }
}

CASE tasks_on_one_cpe(int right) {
#pragma omp target
#pragma omp parallel for
  for (int i = 0; i < 64; i++) {
    int other = right ? 0 : 1;
#pragma omp task depend(out : x[i * 32])
    x[i * 32] = 1;
#pragma omp task depend(in : x[i * 32 + other])
    y[i * 32] = x[i * 32] + 1; /* error data-race: in another task */
#pragma omp taskwait
  }
}

CASE tasks_share_a_local(int right) {
#pragma omp target
#pragma omp task
  {
    int local = 0;
#pragma omp task shared(local)
    local = cell[3];
    if (right) {
#pragma omp taskwait
    }
#pragma omp task shared(local)
    b[0] = local; /* warning latent-race: "local" */
#pragma omp taskwait
  }
}

#pragma omp declare target
static int fibonacci(int n) {
  int left, right;
  if (n < 2) return n;
#pragma omp task shared(left)
  left = fibonacci(n - 1);
#pragma omp task shared(right)
  right = fibonacci(n - 2);
#pragma omp taskwait
  return left + right;
}

__attribute__((noinline)) static double rime(double t) {
  static double fall;
  fall = 3 * t; /* error data-race: "fall" */
  return fall + 1;
}
#pragma omp end declare target

CASE tasks_with_frames(void) {
#pragma omp target parallel map(step)
#pragma omp single
  step = fibonacci(12);
}

CASE saved(void) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < N; i++) b[i] = rime(i);
}

CASE unrelated_lock(int right) {
#pragma omp target parallel map(step, calls)
  {
    if (omp_get_thread_num() == 0) step = 5;
    else for (volatile int w = 0; w < 5000; w++) continue;
#pragma omp critical
    calls++;
    if (right) {
#pragma omp barrier
    }
    seen[omp_get_thread_num()] = step; /* warning latent-race: unrelated lock */
  }
}

CASE lock_that_tells(void) {
#pragma omp target parallel map(step, ready) num_threads(4)
  {
    if (omp_get_thread_num() == 0) {
      step = 5;
#pragma omp critical
      ready = 1;
    }
    for (int told = 0; !told;) {
#pragma omp critical
      told = ready;
    }
    seen[omp_get_thread_num()] = step;
  }
}

CASE one_team(int right) {
#pragma omp target teams
  {
#pragma omp distribute parallel for
    for (int i = 0; i < N; i++) a[i] = i;
#pragma omp distribute parallel for
    for (int i = 0; i < N; i++) b[i] = a[right ? i : N - 1 - i]; /* warning latent-race: more teams */
  }
}

CASE printed(int right) {
  static char names[N][16];
#pragma omp target teams distribute parallel for map(names)
  for (int i = 0; i < N; i++) snprintf(names[right ? i : 0], 16, "%d", i); /* error data-race: "names" */
}

CASE beside_nowait(int right) {
#pragma omp target teams distribute parallel for nowait
  for (int i = 0; i < N; i++) b[i] = i;
  if (right) {
#pragma omp taskwait
  }
  total = b[7]; /* error data-race: the MPE */
#pragma omp taskwait
}

int main(int argc, char **argv) {
  int right = argc > 1, n = 38 + argc;
  (void)argv;
  for (int e = 0; e < N; e++) cell[e] = e / 2;
  if (right) {
    clauses();
    data_of_each_thread(n);
    tasks_with_frames();
    lock_that_tells();
  } else {
    missing_clauses();
    lanes(n);
    saved();
  }
  same_value(right);
  trips_on_one_cpe(right);
  rows_on_one_cpe(right, n);
  lanes_apart(400 + argc, right ? -1 : 20, right);
  volatile_count(right);
  tasks_on_one_cpe(right);
  tasks_share_a_local(right);
  unrelated_lock(right);
  one_team(right);
  printed(right);
  beside_nowait(right);
}

// Each routine has two kernels that do the same work: the plain serial loop, and
// then the same loop split by hand among 64 CPEs.
#include <math.h>
#include <omp.h>
void get_coreid(int *);
void omnicopy(void *, const void *, long);

enum { ROWS = 256, COLUMNS = 512, N = ROWS * COLUMNS, TILE = 512 };
static double a[N + 72], b[N + 200];
static int order[N], uneven[N];

#define ROUTINE __attribute__((noinline)) static void
#define SPLIT(...) _Pragma("omp target") { int me; get_coreid(&me); __VA_ARGS__ }
#define PLAIN(...) _Pragma("omp target") { __VA_ARGS__ }

ROUTINE strided(int n) {
  PLAIN(for (int i = 0; i < n; i++) a[i] += 0.5 * b[i];)
  SPLIT(for (int i = me; i < n; i += 64) a[i] += 0.5 * b[i];)
}

ROUTINE blocked(int n) {
  PLAIN(for (int i = 0; i < n; i++) a[i] += 0.5 * b[i];)
  SPLIT(for (int i = n / 64 * me; i < n / 64 * (me + 1); i++) a[i] += 0.5 * b[i];)
}

ROUTINE stencil(int n) {
  PLAIN(for (int i = 1; i < n - 3; i++) a[i] = b[i - 1] + b[i] + b[i + 1];)
  SPLIT(for (int i = 1 + me; i < n - 3; i += 64) a[i] = b[i - 1] + b[i] + b[i + 1];)
}

#define ROW for (int i = j * COLUMNS; i < (j + 1) * COLUMNS - 1; i++) a[i] = b[i - COLUMNS] + b[i] * b[i + COLUMNS];
ROUTINE rows(int n) {
  PLAIN(for (int j = 1; j < n / COLUMNS - 1; j++) ROW)
  SPLIT(for (int j = 1 + me; j < n / COLUMNS - 1; j += 64) ROW)
}

ROUTINE masked(int n) {
  PLAIN(for (int i = 0; i < n; i++) if (order[i] % 3) a[i] = sqrt(b[i]);)
  SPLIT(for (int i = me; i < n; i += 64) if (order[i] % 3) a[i] = sqrt(b[i]);)
}

ROUTINE gathered(int n) {
  PLAIN(for (int i = 0; i < n; i++) a[i] += b[uneven[i]];)
  SPLIT(for (int i = me; i < n; i += 64) a[i] += b[uneven[i]];)
}

ROUTINE phases(int n) {
  PLAIN(for (int s = 0; s < 3; s++) for (int i = 0; i < n; i++) a[i] += 0.5 * b[i];)
  SPLIT(for (int s = 0; s < 3; s++) {
    for (int i = n / 64 * me; i < n / 64 * (me + 1); i++) a[i] += 0.5 * b[i];
    _Pragma("omp barrier")
  })
}

ROUTINE tiled(int n) {
  PLAIN(for (int i = 0; i < n; i++) a[i] += 0.5 * b[i];)
  SPLIT(double x[TILE], y[TILE]; for (int at = me * TILE; at < n; at += 64 * TILE) {
    omnicopy(x, a + at, sizeof x);
    omnicopy(y, b + at, sizeof y);
    for (int i = 0; i < TILE; i++) x[i] += 0.5 * y[i];
    omnicopy(a + at, x, sizeof x);
  })
}

ROUTINE short_rows(int n) {
  PLAIN(for (int j = 0; j < n; j += 256) for (int i = j; i < j + n / 1024; i++) a[i] = b[i] / 3;)
  SPLIT(for (int j = 0; j < n; j += 256) for (int i = j + me; i < j + n / 1024; i += 64) a[i] = b[i] / 3;)
}

ROUTINE unrolled(int n) {
  PLAIN(for (int j = 0; j < n; j += 128) for (int i = j; i < j + 128; i++) a[i] += 0.5 * b[i];)
  SPLIT(for (int j = me; j < n; j += 128) for (int k = 0; k < 2; k++) a[j + 64 * k] += 0.5 * b[j + 64 * k];)
}

ROUTINE default_team(int n) {
  PLAIN(for (int i = 0; i < n; i++) a[i] += 0.5 * b[i];)
#pragma omp target parallel
  for (int i = omp_get_thread_num(); i < n; i += 64) a[i] += 0.5 * b[i];
}

ROUTINE league_of_8(int n) {
  PLAIN(for (int i = 0; i < n; i++) a[i] += 0.5 * b[i];)
#pragma omp target teams num_teams(8)
  {
    int first = omp_get_team_num() * (n / 8);
#pragma omp parallel for
    for (int i = first; i < first + n / 8; i++) a[i] += 0.5 * b[i];
  }
}

ROUTINE team_of_64(int n) {
  PLAIN(for (int i = 0; i < n; i++) a[i] += 0.5 * b[i];)
#pragma omp target parallel num_threads(64)
  for (int i = omp_get_thread_num(); i < n; i += 64) a[i] += 0.5 * b[i];
}

ROUTINE team_of_cpes(int n) {
  PLAIN(for (int i = 0; i < n; i++) a[i] += 0.5 * b[i];)
#pragma omp target parallel
  {
    int me;
    get_coreid(&me);
    for (int i = me; i < n; i += 64) a[i] += 0.5 * b[i];
  }
}

int main(int argc, char **argv) {
  int n = N * argc;
  for (int i = 0; i < N; i++) b[i] = i, order[i] = i ^ 5, uneven[i] = i ^ (5 + i / 64 % 3);
  strided(n), blocked(n), stencil(n), rows(n), masked(n), gathered(n), phases(n), tiled(n);
  short_rows(n), unrolled(n), default_team(n), league_of_8(n), team_of_64(n), team_of_cpes(n);
}

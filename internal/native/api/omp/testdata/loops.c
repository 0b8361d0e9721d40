/* Worksharing. Like the others here, it is right for any number of threads. */
#include <limits.h>

#include "check.h"

enum { N = 333, M = 7 };
static int visits[N], sequence[N], next;

static int visited_once(void) {
  int wrong = 0;
  for (int i = 0; i < N; i++) wrong += visits[i] != 1;
  memset(visits, 0, sizeof visits);
  return !wrong;
}

static int in_sequence(int every) {
  int wrong = next != (N + every - 1) / every;
  for (int i = 0; i < next; i++) wrong += sequence[i] != i * every;
  next = 0;
  return !wrong;
}

static unsigned long long huge = ULLONG_MAX - 3 * N;

#define SCHEDULE(...)                                                         \
  PRAGMA(omp target parallel for schedule(__VA_ARGS__))                       \
  for (int i = 0; i < N; i++) visits[i]++;                                    \
  CHECK(visited_once());                                                      \
  PRAGMA(omp target parallel for schedule(__VA_ARGS__) lastprivate(last) map(last)) \
  for (long i = N - 100; i > -100; i--) visits[i + 99]++, last = i;           \
  CHECK(visited_once() && last == -99);                                       \
  PRAGMA(omp target parallel for schedule(__VA_ARGS__))                       \
  for (unsigned long long i = huge; i < huge + 3 * N; i += 3) visits[(i - huge) / 3]++; \
  CHECK(visited_once());                                                      \
  PRAGMA(omp target parallel for schedule(__VA_ARGS__) ordered map(next))     \
  for (int i = 0; i < N; i++)                                                 \
    if (i % 3 == 0) {                                                         \
      PRAGMA(omp ordered)                                                     \
      sequence[next++] = i;                                                   \
    }                                                                         \
  CHECK(in_sequence(3));

static void schedules(void) {
  long last = 0;
  SCHEDULE(static)
  SCHEDULE(static, 5)
  SCHEDULE(dynamic)
  SCHEDULE(monotonic : dynamic, 4)
  SCHEDULE(guided, 2)
  SCHEDULE(runtime)
}

static void empty_loops(int n) {
#pragma omp target parallel
  for (int round = 0; round < 3; round++) {
#pragma omp for schedule(dynamic) ordered nowait
    for (int i = 0; i < n; i++) visits[i] = -1;
#pragma omp for schedule(guided) nowait
    for (int i = round; i < N; i += 3) visits[i]++;
  }
  CHECK(visited_once());
}

static unsigned paths[N][M];

#define DOACROSS(type, ...)                                                   \
  memset(paths, 0, sizeof paths);                                             \
  PRAGMA(omp target parallel for ordered(2) schedule(__VA_ARGS__))            \
  for (type i = 0; i < rows; i++)                                             \
    for (type j = 0; j < M; j++) {                                            \
      PRAGMA(omp ordered depend(sink : i - 1, j) depend(sink : i, j - 1))     \
      paths[i][j] = i && j ? paths[i - 1][j] + paths[i][j - 1] : 1;           \
      PRAGMA(omp ordered depend(source))                                      \
    }                                                                         \
  CHECK(paths[rows - 1][M - 1] == 8145060); /* 45 choose 6 */

static void doacross(int rows) {
  DOACROSS(int, static, 1)
  DOACROSS(int, dynamic, 3)
  DOACROSS(int, runtime)
}

static void sections_and_single(void) {
  int ran[3] = {0}, singles = 0, wrong = 0;
#pragma omp target
#pragma omp parallel sections
  {
#pragma omp section
    ran[0]++;
#pragma omp section
    ran[1]++;
  }
#pragma omp target parallel map(singles) reduction(+ : wrong)
  for (int round = 0; round < 3; round++) {
    int told = -1;
#pragma omp single copyprivate(told)
    told = ++singles;
    wrong += told != round + 1;
#pragma omp sections
    {
#pragma omp section
      ran[2]++;
    }
  }
  CHECK(ran[0] == 1 && ran[1] == 1 && ran[2] == 3 && singles == 3 && !wrong);
}

static void scan_and_conditional(void) {
  int sum = 0, last = -1;
#pragma omp target map(sum, last)
#pragma omp parallel
  {
#pragma omp for reduction(inscan, + : sum)
    for (int i = 0; i < N; i++) {
      sum += i;
#pragma omp scan inclusive(sum)
      sequence[i] = sum;
    }
#pragma omp for lastprivate(conditional : last) schedule(dynamic)
    for (int i = 0; i < N; i++)
      if (i % 100 == 1) last = i;
  }
  CHECK(sequence[200] == 200 * 201 / 2 && sum == N * (N - 1) / 2 && last == 301);
}

static void cancellation_is_off(void) {
#pragma omp target parallel
  {
#pragma omp for schedule(dynamic)
    for (int i = 0; i < N; i++) {
#pragma omp cancel for
      visits[i]++;
    }
#pragma omp cancel parallel
#pragma omp barrier
  }
  CHECK(visited_once() && !omp_get_cancellation());
}

int main(void) {
  schedules();
  empty_loops(0);
  doacross(40);
  sections_and_single();
  scan_and_conditional();
  cancellation_is_off();
  puts("done");
}

// Tasks, with checks that hold for any schedule. The host runs each test, and then the CPEs.
#include <stdlib.h>

#include "check.h"

#pragma omp declare target
static int fibonacci(int n) {
  int a, b;
  if (n < 2) return n;
#pragma omp task shared(a) final(n < 6)
  a = fibonacci(n - 1);
#pragma omp task shared(b) untied if (n > 4)
  b = fibonacci(n - 2);
#pragma omp taskwait
  return a + b;
}

static void dependences(void) {
  enum { CELLS = 13 };
  unsigned got[CELLS] = {0}, want[CELLS] = {0};
  for (int i = 0; i < 200; i++) {
    int from = i * 7 % CELLS, to = i * i % CELLS;
    want[to] = 3 * want[to] + want[from] + i;
#pragma omp task shared(got) depend(in : got[from]) depend(inout : got[to])
    got[to] = 3 * got[to] + got[from] + i;
  }
#pragma omp taskwait depend(in : got[1])
  CHECK(got[1] == want[1]);
#pragma omp taskwait
  CHECK(memcmp(got, want, sizeof got) == 0);
}

static void other_dependences(void) {
  int x = 0, y[3] = {0};
  omp_depend_t object;
#pragma omp depobj(object) depend(inout : x)
  for (int i = 0; i < 20; i++) {
#pragma omp task shared(x) depend(mutexinoutset : x)
    x += i;
  }
#pragma omp task shared(x) depend(depobj : object)
  x *= 2;
  for (int i = 0; i < 3; i++) {
#pragma omp task shared(x, y) depend(in : x) depend(out : y[i])
    y[i] = x + i;
  }
#pragma omp task shared(x, y) depend(iterator(i = 0 : 3), in : y[i]) if (0)
  x = y[0] + y[1] + y[2];
  CHECK(x == 3 * 380 + 3);
}

static void copies(int n) {
  int values[n], sums[8] = {0};
#pragma omp taskgroup
  for (int i = 0; i < 8; i++) {
    for (int k = 0; k < n; k++) values[k] = i;
#pragma omp task firstprivate(values) shared(sums)
#pragma omp task firstprivate(values) shared(sums)
    for (int k = 0; k < n; k++) sums[i] += values[k]++;
  }
  for (int i = 0; i < 8; i++) CHECK(sums[i] == i * n);
}

static void loops_and_reductions(void) {
  long sum = 0, product = 1;
  int last = 0, marks[50] = {0};
#pragma omp taskloop grainsize(7) reduction(+ : sum) lastprivate(last)
  for (int i = 100; i > 0; i -= 3) sum += last = i;
  CHECK(sum == 1717 && last == 1);
#pragma omp taskgroup task_reduction(* : product)
  {
#pragma omp taskloop nogroup num_tasks(5) in_reduction(* : product) shared(marks)
    for (unsigned long long i = 1; i <= 10; i++) product *= i, marks[i]++;
  }
  CHECK(product == 3628800 && marks[0] == 0 && marks[1] == 1 && marks[10] == 1);
}

static void detached(void) {
  int x = 0, y = 0;
  omp_event_handle_t event;
#pragma omp task shared(x) depend(out : x) detach(event)
  x = 1;
#pragma omp task shared(y)
  {
    y = 10;
    omp_fulfill_event(event);
  }
#pragma omp task shared(x, y) depend(inout : x)
  x += y;
#pragma omp taskwait
  CHECK(x == 11);
}

static void all(void) {
  CHECK(fibonacci(13) == 233);
  dependences();
  other_dependences();
  copies(9);
  loops_and_reductions();
  detached();
}
#pragma omp end declare target

int main(void) {
#pragma omp parallel num_threads(3)
#pragma omp single
  all();
#pragma omp target parallel
#pragma omp single
  all();

  int count = 0, threads = 0;
#pragma omp target parallel map(count, threads)
  {
#pragma omp task
#pragma omp atomic
    count++;
#pragma omp barrier
#pragma omp master
    threads = count == omp_get_num_threads() ? count : -1;
  }
  CHECK(threads == count);
  puts("done");
}

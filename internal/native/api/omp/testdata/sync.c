/* Reductions, atomics, locks and tasks. */
#include "check.h"

enum { N = 500, BINS = 5 };

static void reductions(void) {
  double sum = 0, most = 0;
  long double wide = 0;
  int bins[BINS] = {0};
  char small = 0;
#pragma omp target teams distribute parallel for num_teams(3) reduction(+ : sum)
  for (int i = 0; i < N; i++) sum += i;
#pragma omp target teams distribute parallel for num_teams(11) reduction(+ : bins, wide) reduction(max : most)
  for (int i = 0; i < N; i++) bins[i % BINS]++, wide += 2, most = i > most ? i : most;
#pragma omp target parallel for reduction(| : small)
  for (int i = 0; i < N; i++) small |= 1 << i % 4;
  CHECK(sum == N * (N - 1) / 2 && most == N - 1 && wide == 2 * N && bins[0] == N / BINS && bins[4] == N / BINS && small == 15);
}

static void atomics(void) {
  int tickets = 0, given[N] = {0}, own = 0;
  float total = 0;
#pragma omp target parallel for map(tickets, total)
  for (int i = 0; i < N; i++) {
    int mine;
#pragma omp atomic capture
    mine = tickets++;
    given[mine]++;
#pragma omp atomic
    total += 0.5f;
  }
  CHECK(tickets == N && given[0] == 1 && given[N - 1] == 1 && total == N / 2);

#pragma omp target map(own)
  {
    own = 1;
#pragma omp atomic
    own += 2;
    own *= 2;
  }
  CHECK(own == 6);
}

static void queue_across_teams(void) {
  int next = 0, taken[N] = {0};
#pragma omp target teams num_teams(4)
#pragma omp parallel num_threads(2)
  for (int mine = 0; mine < N;) {
#pragma omp atomic capture
    mine = next++;
    if (mine < N) taken[mine]++;
  }
  CHECK(taken[0] == 1 && taken[N - 1] == 1 && next == 0);
}

static void handing_over(void) {
  int data = 0, flag = 0, seen = 0;
#pragma omp target parallel map(data, flag, seen)
  {
    if (omp_get_thread_num() == omp_get_num_threads() - 1) {
      data = 7;
#pragma omp flush
#pragma omp atomic write
      flag = 1;
    }
    if (omp_get_thread_num() == 0) {
      for (int up = 0; !up;) {
#pragma omp atomic read
        up = flag;
      }
#pragma omp flush
      seen = data;
    }
  }
  CHECK(seen == 7);
}

static omp_lock_t lock;
static omp_nest_lock_t nest;

static void locks(void) {
  int plain = 0, tried = 0, nested = 0, a = 0, b = 0;
  omp_init_lock(&lock);
  omp_init_nest_lock(&nest);
#pragma omp target parallel for map(plain, tried, nested, a, b, lock, nest)
  for (int i = 0; i < 70; i++) {
    omp_set_lock(&lock);
    plain++;
    omp_unset_lock(&lock);
    while (!omp_test_lock(&lock)) {}
    tried++;
    omp_unset_lock(&lock);
    omp_set_nest_lock(&nest);
    nested += omp_test_nest_lock(&nest);
    omp_unset_nest_lock(&nest);
    omp_unset_nest_lock(&nest);
#pragma omp critical(outer)
    {
      a++;
#pragma omp critical(inner)
      b++;
    }
  }
  CHECK(plain == 70 && tried == 70 && nested == 140 && a == 70 && b == 70);
  CHECK(omp_test_lock(&lock) && !omp_test_lock(&lock));
  omp_unset_lock(&lock);
  omp_destroy_lock(&lock);
  omp_destroy_nest_lock(&nest);
}

static int fibonacci(int n) {
  int x, y;
  if (n < 2) return n;
#pragma omp task shared(x)
  x = fibonacci(n - 1);
#pragma omp task shared(y)
  y = fibonacci(n - 2);
#pragma omp taskwait
  return x + y;
}

static void tasks(void) {
  int result = 0, final = 0, visits[N] = {0}, kept[2] = {1, 2}, chunks = 0;
  long group = 0, loop = 0, team = 0, shared = 0;
#pragma omp target map(result, final, group, loop, team, shared, chunks)
  {
#pragma omp parallel
#pragma omp single
    {
      result = fibonacci(10);
#pragma omp task final(1) firstprivate(kept)
#pragma omp task
      final = omp_in_final() + (kept[0] = 5);
#pragma omp taskwait
      int first = 1;
#pragma omp taskloop num_tasks(7) firstprivate(first)
      for (int i = N - 1; i >= 0; i--) {
        visits[i]++;
#pragma omp atomic
        chunks += first;
        first = 0;
      }
#pragma omp taskloop grainsize(30) reduction(+ : loop)
      for (unsigned long long i = 0; i < N; i++) loop += i;
#pragma omp taskgroup task_reduction(+ : group)
      for (int i = 0; i < 10; i++) {
#pragma omp task in_reduction(+ : group)
        group += i;
      }
    }
#pragma omp parallel reduction(task, + : team)
#pragma omp for
    for (int i = 0; i < 100; i++) {
#pragma omp task in_reduction(+ : team)
      team += i;
    }
#pragma omp parallel
#pragma omp for reduction(task, + : shared)
    for (int i = 0; i < 100; i++) {
#pragma omp task in_reduction(+ : shared)
      shared += i;
    }
  }
  CHECK(result == 55 && final == 6 && kept[0] == 1 && visits[0] == 1 && visits[N - 1] == 1 && chunks == 7);
  CHECK(loop == N * (N - 1) / 2 && group == 45 && team == 4950 && shared == 4950);
}

int main(void) {
  reductions();
  atomics();
  queue_across_teams();
  handing_over();
  locks();
  tasks();
  puts("done");
}

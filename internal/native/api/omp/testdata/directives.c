// HiPART's directives, in C and in C++. It prints the checks that fail, and then "ok".
#include <omp.h>
#include <stdio.h>

#define CHECK(holds) \
  if (!(holds)) printf("line %d: %s\n", __LINE__, #holds)
#define PERIOD 3
enum { N = 256, STEPS = 6 };

static long a[N], b[N], recordings, blocks;
static int runs, ran_on[3], at_work, overlaps;

static void graph_of_tasks(void) {
  for (int step = 0; step < STEPS; step++)
#pragma omp target parallel map(recordings, blocks) firstprivate(step)
#pragma omp single nowait
  {
#pragma omp taskgraph graph_reset(step % PERIOD == 0) /* a comment that
    goes on */ \
    graph_id(7)
    {
      recordings++;
#pragma omp task depend(out : a[0])
      a[0] += step; // as it was when it was recorded
#pragma omp task depend(in : a[0])
      b[0] += a[0];
    }
    if (step > 3)
#pragma omp taskgraph if (0)
      blocks++;
    else
      blocks += 10;
  }
  CHECK(recordings == 2 && a[0] == 9 && b[0] == 18 && blocks == 42);
}

static void graph_of_regions(void) {
  for (int i = 0; i < N; i++) a[i] = i, b[i] = 0;
  for (int step = 0; step < STEPS; step++) {
    long added[2] = {1, 2};
#pragma omp taskgraph
    {
#pragma omp target teams distribute parallel for num_teams(4) depend(out : b) nowait firstprivate(added)
      for (int i = 0; i < N; i++) b[i] = a[N - 1 - i] + added[1];
#pragma omp target parallel for depend(in : b) nowait
      for (int i = 0; i < N; i++) a[i] = b[(i + 1) % N];
    }
  }
  CHECK(a[0] == 2 * STEPS && a[100] == 100 + 2 * STEPS);
}

static int arrive(void) {
  int order;
#pragma omp atomic capture
  order = runs++;
  return order;
}

static void replicas(long *out, int n) {
  long sum = 5, scratch[4];
  for (int i = 0; i < n; i++) out[i] = i;
#pragma omp target parallel default(shared) map(sum, scratch, overlaps, at_work)
#pragma omp single
  {
    int thread = 0;
#pragma omp task replicated(3, spatial) replica_firstprivate([n]out, sum) replica_private(thread, scratch) \
    shared(sum) depend(inout : sum)
    {
      int order = arrive();
      ran_on[order] = thread = omp_get_thread_num();
      for (int i = 0; i < n; i++) sum += out[i] *= 2;
      for (int i = 0; i < 4; i++) scratch[i] = i;
      out[order] = -1; // each is wrong somewhere else
    }
#pragma omp task replicated(PERIOD + 1, temporal) replica_firstprivate(sum) depend(inout : sum)
    {
      overlaps += at_work++;
      sum += 1000 + !arrive();
      at_work--;
    }
  }
  CHECK(runs == 7 && overlaps == 0 && ran_on[0] != ran_on[1] && ran_on[1] != ran_on[2] && ran_on[0] != ran_on[2]);
  CHECK(sum == 1005 + n * (n - 1) && out[0] == 0 && out[1] == 2 && out[2] == 4 && scratch[3] == 3);
}

int main(void) {
  graph_of_tasks();
  graph_of_regions();
  replicas(a, 16);
  puts("ok");
  return __LINE__ != 91;
}

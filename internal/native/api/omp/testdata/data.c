/* The data environment. */
#include <omnicopy.h>
#include <stdint.h>

#include "check.h"

enum { N = 128 };

static void private_copies(void) {
  double table[4] = {1, 2, 3, 4}, scale = 2, sum = 0;
  int count = 1;
#pragma omp target firstprivate(table) map(sum)
  {
    table[0] = 10, scale *= 2, count++;
    sum = table[0] + table[3] + scale + count;
  }
  CHECK(sum == 20 && table[0] == 1 && scale == 2 && count == 1);
}

static void program_order(void) {
  int a[N], *p = a, on_host = 0;
#pragma omp target enter data map(alloc : a) nowait depend(out : a)
#pragma omp target parallel for nowait depend(inout : a)
  for (int i = 0; i < N; i++) a[i] = i;
#pragma omp target data map(a) use_device_ptr(p)
#pragma omp target parallel for is_device_ptr(p) nowait depend(inout : a)
  for (int i = 0; i < N; i++) p[i] *= 2;
#pragma omp target update from(a) depend(in : a)
#pragma omp target exit data map(from : a)
#pragma omp target if (0) map(on_host)
  on_host = omp_is_initial_device();
  CHECK(a[N - 1] == 2 * (N - 1) && on_host);
}

static void device_memory(void) {
  int device = omp_get_default_device(), host = omp_get_initial_device(), grid[3][4], corner[2][2];
  for (int i = 0; i < 12; i++) grid[i / 4][i % 4] = i;
  int *copy = omp_target_alloc(sizeof grid, device);
  CHECK(omp_target_memcpy(copy, grid, sizeof grid, 0, 0, device, host) == 0);
#pragma omp target is_device_ptr(copy)
  copy[11] = 99;
  size_t volume[] = {2, 2}, origin[] = {0, 0}, offsets[] = {1, 2}, extents[] = {3, 4};
  CHECK(omp_target_memcpy_rect(corner, copy, sizeof(int), 2, volume, origin, offsets, volume, extents, host, device) == 0);
  CHECK(corner[0][0] == 6 && corner[1][0] == 10 && corner[1][1] == 99 && omp_target_is_present(grid, device));
  omp_target_free(copy, device);
  CHECK(!omp_target_alloc(8, 7) && omp_get_num_devices() == omp_get_initial_device());

  omp_alloctrait_t aligned = {omp_atk_alignment, 4096};
  omp_allocator_handle_t allocator = omp_init_allocator(omp_default_mem_space, 1, &aligned);
  void *volatile block = omp_alloc(8, allocator);
  CHECK((uintptr_t)block % 4096 == 0);
  *(long *)block = 77;
  block = omp_realloc(block, 5000, allocator, allocator);
  CHECK((uintptr_t)block % 4096 == 0 && *(long *)block == 77);
  omp_free(block, allocator);
}

static double rows[N][N];

static void tiles(void) {
  for (int j = 0; j < N; j++) rows[j][5] = j;
#pragma omp target parallel for
  for (int j = 0; j < N; j++) {
    double tile[N], other[N];
    omnicopy(tile, rows[j], sizeof tile);
    tile[5] += 1;
    omnicopy(other, tile, sizeof tile);
    omnicopy(rows[j], other, sizeof tile);
    omnicopy(rows[j], other, 0);
  }
  omnicopy(rows[0], rows[9], sizeof rows[0]);
  CHECK(rows[0][5] == 10 && rows[N - 1][5] == N);
}

static int mine = -1;
#pragma omp threadprivate(mine)

static int swap(int value) {
  int old = mine;
  mine = value;
  return old;
}

static void thread_private(void) {
  int wrong = 0, (*volatile hidden)(int) = swap; /* GCC refuses the variable where it can see a region reach it */
  for (int round = 0; round < 2; round++) {
#pragma omp target parallel reduction(+ : wrong)
    wrong += hidden(omp_get_thread_num()) != (round ? omp_get_thread_num() : -1);
  }
  CHECK(!wrong && mine == -1);
}

static void outside_regions(void) {
  int threads = 0, teams = 0;
#pragma omp parallel for schedule(dynamic) ordered reduction(+ : threads)
  for (int i = 0; i < 3; i++) {
#pragma omp ordered
#pragma omp critical
    threads += omp_get_num_threads() * omp_get_level();
  }
#pragma omp teams num_teams(3) reduction(+ : teams)
  teams += omp_get_team_num() + omp_get_num_teams();
  CHECK(threads == 3 && teams == 12 && omp_get_num_teams() == 1 && omp_get_max_threads() == 1 && !omp_in_parallel());
}

static void threads_on_the_mpe(void) {
  int seen[4] = {0}, sums[4] = {0}, wrong = 0;
  omp_set_num_threads(4);
  mine = 7;
#pragma omp parallel copyin(mine) reduction(+ : wrong)
  {
    int id = omp_get_thread_num(), sum = 0;
    seen[id] = mine += id;
#pragma omp target parallel for reduction(+ : sum)
    for (int i = 0; i < 10; i++) sum += id;
    sums[id] = sum;
#pragma omp barrier
#pragma omp parallel
    wrong += omp_get_num_threads() != 1;
    wrong += seen[3 - id] != 10 - id || sums[3 - id] != 10 * (3 - id) || mine != 7 + id;
  }
  CHECK(!wrong && seen[3] == 10 && omp_get_max_threads() == 4 && omp_get_num_procs() == 1);
}

/* Stock GCC forgets that a mapped variable is volatile, and loads it once. */
static void volatile_flag(void) {
  volatile int flag = 0;
#pragma omp target parallel map(flag)
  {
    if (omp_get_thread_num() == omp_get_num_threads() - 1) flag = 1;
    while (!flag) continue;
  }
  CHECK(flag == 1);
}

int main(void) {
  private_copies();
  program_order();
  device_memory();
  tiles();
  thread_private();
  outside_regions();
  threads_on_the_mpe();
  volatile_flag();
  puts("done");
}

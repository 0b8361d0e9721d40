/* Each argument picks one mistake, or its mended twin. A comment marks the line that is to be named. */
#include <omnicopy.h>
#include <stdlib.h>

#include "check.h"

void get_coreid(int *);

static double out[64], scratch[8], data[100];
static int flag;

static void skipped_barrier(void) {
#pragma omp target parallel
  if (omp_get_thread_num() % 2) {
#pragma omp barrier /* skipped_barrier */
    out[omp_get_thread_num()] = 1;
  }
}

static void skipped_in_paper(void) {
#pragma omp target
  {
    int id;
    get_coreid(&id);
    if (id) {
#pragma omp barrier /* skipped_in_paper */
      out[id] = 1;
    }
  }
}

static void kept_lock(void) {
  omp_lock_t lock;
  omp_init_lock(&lock);
#pragma omp target parallel
  {
    omp_set_lock(&lock); /* kept_lock */
    out[0]++;
  }
}

static void shared_scratch(void) {
#pragma omp target parallel for
  for (int i = 0; i < 64; i++) {
    scratch[i % 8] = i; /* shared_scratch */
  }
}

static void plain_flag(void) {
#pragma omp target parallel num_threads(2) map(flag)
  if (omp_get_thread_num() == 1) {
    for (double start = omp_get_wtime(); omp_get_wtime() < start + 1e-5;) {}
    flag = 1; /* plain_flag */
#pragma omp flush
  } else {
    while (!flag) {
#pragma omp flush
    }
  }
}

static __attribute__((noinline)) double sum_of_ones(int n) {
  volatile double ones[n]; /* big_stack */
  double sum = 0;
  for (int i = 0; i < n; i += 512) ones[i] = 1, sum += ones[i];
  return sum;
}

static void with_stack(int device, int n) {
#pragma omp target parallel num_threads(2) device(device)
  out[omp_get_thread_num()] = sum_of_ones(n);
}

static void big_stack(void) { with_stack(0, 1 << 16); }
static void big_stack_in_main(void) { with_stack(1, 1 << 16); }
static void huge_stack_in_main(void) { with_stack(1, 3 << 19); }
static void no_such_device(void) { with_stack(5, 1); }

static void copy_past_end(void) {
#pragma omp target parallel num_threads(2)
  {
    double tile[64];
    omnicopy(tile, data + 64 * omp_get_thread_num(), sizeof tile); /* copy_past_end */
    out[omp_get_thread_num()] = tile[0];
  }
}

static void copy_odd_size(void) {
#pragma omp target parallel num_threads(1)
  {
    double tile[4] = {1};
    omnicopy(data, tile, 7); /* copy_odd_size */
  }
}

static void coreid_on_host(void) {
  get_coreid(&flag);
  flag++;
}

static void exit_in_region(void) {
#pragma omp target parallel
  if (omp_get_thread_num() == 5) exit(42);
}

int main(int argc, char **argv) {
#define CASE(name) if (argc > 1 && !strcmp(argv[1], #name)) name()
  CASE(skipped_barrier);
  CASE(skipped_in_paper);
  CASE(kept_lock);
  CASE(shared_scratch);
  CASE(plain_flag);
  CASE(big_stack);
  CASE(big_stack_in_main);
  CASE(huge_stack_in_main);
  CASE(no_such_device);
  CASE(copy_past_end);
  CASE(copy_odd_size);
  CASE(coreid_on_host);
  CASE(exit_in_region);
}

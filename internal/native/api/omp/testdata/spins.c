/* Loops that wait while they make calls. A comment marks the line of each that never ends. */
#include <unistd.h>

#include "check.h"

enum { MANY = 20000 };

static omp_lock_t lock;
static volatile int flag;
static double work[64][8];
static long tries[64];

static void linger(void) { usleep(20000); }

static void kept_lock(void) {
#pragma omp target parallel
  while (!omp_test_lock(&lock)) {} /* kept_lock */
}

static void kept_lock_at_work(void) {
  omp_set_lock(&lock);
#pragma omp target parallel num_threads(4)
  {
    int id = omp_get_thread_num(), done = 0;
    while (!omp_test_lock(&lock)) { /* kept_lock_at_work */
      if (done < MANY) work[id][done++ % 8] += 1;
      tries[id]++;
#pragma omp taskyield
    }
  }
}

static void kept_lock_on_host(void) {
#pragma omp parallel num_threads(3)
  while (!omp_test_lock(&lock)) usleep(1); /* kept_lock_on_host */
}

static void unset_flag(void) {
#pragma omp target parallel num_threads(2) map(flag)
  while (!flag) usleep(1); /* unset_flag */
}

static void take_in_turn(void) {
  while (!omp_test_lock(&lock)) {}
  linger();
  omp_unset_lock(&lock);
}

static void released_late(void) {
#pragma omp target parallel num_threads(3)
  take_in_turn();
#pragma omp parallel num_threads(3)
  take_in_turn();
}

static void set_late(void) {
#pragma omp target parallel num_threads(3) map(flag)
  if (omp_get_thread_num() == 1) linger(), flag = 1;
  else while (!flag) usleep(1);
}

static __attribute__((noinline)) int patience_left(void) { return ++tries[1] < MANY; }

static void gives_up(void) {
  omp_set_lock(&lock);
#pragma omp target parallel num_threads(1)
  {
    for (int i = 0; i < MANY && !omp_test_lock(&lock); i++) {}
    while (!omp_test_lock(&lock) && ++tries[0] < MANY) {}
    while (!omp_test_lock(&lock) && patience_left()) {}
    for (double start = omp_get_wtime(); !omp_test_lock(&lock) && omp_get_wtime() < start + 0.01;) {}
    for (double left = 1; !omp_test_lock(&lock) && left > 1e-3;) left *= 0.999;
    static int tired;
    for (int i = 0; !omp_test_lock(&lock) && !tired; i++) tired = i > MANY;
  }
}

/* Each yield runs one task, and only the last of them opens the lock. */
static void freed_by_tasks(void) {
#pragma omp target parallel num_threads(1)
  {
    omp_set_lock(&lock);
    for (int i = 0; i < 250; i++) {
#pragma omp task
      if (++tries[2] == 250) omp_unset_lock(&lock);
    }
    while (!omp_test_lock(&lock)) {
#pragma omp taskyield
    }
  }
}

int main(int argc, char **argv) {
  omp_init_lock(&lock);
#define CASE(name) if (argc > 1 && !strcmp(argv[1], #name)) name()
  CASE(kept_lock);
  CASE(kept_lock_at_work);
  CASE(kept_lock_on_host);
  CASE(unset_flag);
  CASE(released_late);
  CASE(set_late);
  CASE(gives_up);
  CASE(freed_by_tasks);
}

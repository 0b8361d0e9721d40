/* The paper's dialect, with threads that wait for one another in every way. */
#include "check.h"

void get_coreid(int *);

static int order[64], turn, next, polls;
static omp_lock_t lock;

static void append(int id) {
#pragma omp for /* GCC asks for the number of threads here, but the program never does */
  for (int i = 0; i < 64; i++) order[i] = -1;
#pragma omp for ordered schedule(static, 1)
  for (int i = 0; i < 64; i++) {
#pragma omp ordered
    order[next++] = id;
  }
}

int main(void) {
  int scratch[2] = {0, 5}, sums[64], held = 0;
  omp_init_lock(&lock);
#pragma omp target firstprivate(scratch) map(turn, polls, held, lock)
  {
    int id;
    get_coreid(&id);
    scratch[0] += id;
    append(id);

    for (int now = -1; now != 63 - id;) { /* the last goes first */
#pragma omp atomic read seq_cst
      now = turn;
    }
#pragma omp atomic seq_cst
    turn++;

    if (id == 0) omp_set_lock(&lock);
#pragma omp barrier
    if (id == 0) {
      for (int now = 0, tries = 0; now < 63; sums[0] = ++tries) {
#pragma omp atomic read
        now = polls;
      }
    } else {
#pragma omp atomic
      polls++;
      while (!omp_test_lock(&lock)) {}
    }
    held++;
    omp_unset_lock(&lock);
    sums[id] = scratch[0] + scratch[1];
  }
  for (int id = 0; id < 64; id++) CHECK(order[id] == id && sums[id] == id + 5);
  CHECK(held == 64 && scratch[0] == 0);
  puts("done");
}

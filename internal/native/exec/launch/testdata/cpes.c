#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define IS(mode) (strcmp(argv[1], mode) == 0)

static int mine = 5;
#pragma omp threadprivate(mine)
static __thread __attribute__((section(".swrun_ldm"))) int near[1024] = {7};

static void add(int id) { mine += id, near[0] += id; }
static int total(void) { return mine + near[0]; }

/* GCC refuses a thread-local variable in any function that it sees a region call. */
void (*remember)(int) = add;
int (*recall)(void) = total;

/* Uses this much stack, and then a library call that needs more. */
__attribute__((noinline)) static int scratch(int kb) {
  volatile char local[kb << 10]; /* @scratch */
  char text[8];
  local[0] = 1;
  snprintf(text, sizeof text, "%.9000Lf", 1e4000L);
  return local[0];
}

static void goodbye(void) { printf("atexit %d\n", mine); }

int main(int argc, char **argv) {
  int number = argc > 2 ? atoi(argv[2]) : 0, sum = 0, *volatile null = NULL;
  int *shared = malloc(number + 4); /* @allocation */
  if (IS("tls")) {
#pragma omp target parallel
    remember(omp_get_thread_num());
#pragma omp target parallel reduction(+ : sum) map(sum)
    sum += recall();
    sum = 100 * sum + recall();
  }
  if (IS("ldm")) {
#pragma omp target parallel reduction(+ : sum) map(sum)
    sum += scratch(omp_get_thread_num() == 9 ? number : 1);
  }
  if (IS("main")) {
#pragma omp target parallel reduction(+ : sum) map(sum) device(1)
    sum += scratch(omp_get_thread_num() == 9 ? number : 1);
  }
  if (IS("heap")) {
#pragma omp target parallel reduction(+ : sum) map(sum)
    for (int round = 0; round < 20; round++) {
      volatile int *own = malloc(number);
      *own = 1;
      sum += *own;
      free((void *)own);
    }
  }
  if (IS("race")) {
#pragma omp target parallel
    *shared = omp_get_thread_num();
  }
  if (IS("null")) {
#pragma omp target parallel
    if (omp_get_thread_num() == 17) null[1] = 1; /* @null */
  }
  if (IS("exit")) {
    atexit(goodbye);
#pragma omp target parallel
    if (omp_get_thread_num() == 17) remember(1), exit(11);
  }
  if (IS("steps")) {
    atexit(goodbye);
    for (;;) {
      printf("step\n");
#pragma omp target parallel
      remember(1);
    }
  }
  if (IS("spin")) {
    puts("started"), fflush(stdout);
#pragma omp target parallel
    {
      if (omp_get_thread_num() == 3) for (volatile long i = 0;; i++) {} /* @spin */
#pragma omp barrier /* @barrier */
      remember(1);
    }
  }
  printf("%d\n", sum);
}

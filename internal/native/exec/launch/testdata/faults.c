#include <assert.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define IS(mode) (strcmp(argv[1], mode) == 0)

static const int table[4] = {1, 2, 3, 4};

static void *idle(void *arg) { return arg; }

static int recurse(int n) { volatile char frame[1 << 20]; frame[n & 1] = 1; return n < 0 ? 0 : recurse(n + 1) + frame[0]; } /* @recursion */

__attribute__((noinline)) static void smash(int *to, int bytes) {
  char local[16], *volatile from = local;
  memset(from, 'A', bytes);
  memcpy(to, from, bytes); /* @smashed */
}

int main(int argc, char **argv) {
  int *volatile null = NULL, *volatile constant = (int *)table;
  char *volatile small = malloc(10), *volatile large = malloc(10000);
  void (*volatile nowhere)(void) = NULL;
  volatile int zero = 0;
  puts("before");
  if (IS("null")) null[3] = 1;                        /* @null */
  if (IS("constant")) *constant = 1;                  /* @constant */
  if (IS("library")) printf("%s!", (char *)null + 8); /* @library */
  if (IS("strlen")) zero = strlen((char *)null);      /* @strlen */
  if (IS("jump")) nowhere();                          /* @jump */
  if (IS("divide")) zero = argc / zero;               /* @divide */
  if (IS("assert")) assert(argc == 99);               /* @assert */
  if (IS("recursion")) zero = recurse(0);
  if (IS("twice small")) free(small), free(small);    /* @twice small */
  if (IS("twice large")) free(large), free(large);    /* @twice large */
  if (IS("inside")) free(large + argc * 128);         /* @inside */
  if (IS("overrun")) memset(large, 0, argc << 28);    /* @overrun */
  if (IS("smashed")) smash(null, 100 * argc);
  if (IS("thread")) pthread_create(&(pthread_t){0}, NULL, idle, NULL); /* @thread */
  if (IS("fork")) fork();                             /* @fork */
  fflush(stdout);
  if (IS("spin")) for (volatile long i = 0;; i++) large[i & 1023]++; /* @spin */
  if (IS("read")) getchar();                          /* @read */
  return zero;
}

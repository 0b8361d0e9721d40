/* The first argument picks what this program does. */
#define _GNU_SOURCE
#include <errno.h>
#include <err.h>
#include <malloc.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/times.h>
#include <time.h>
#include <unistd.h>

#define IS(mode) (strcmp(argv[1], mode) == 0)

static int verbose;
static __thread int counter = 41;

__attribute__((constructor)) static void before(void) { verbose = getenv("VERBOSE") != NULL; if (verbose) puts("constructor"); }
__attribute__((destructor)) static void after(void) { if (verbose) puts("destructor"); }
static void handler(void) { puts("atexit"); }
static void caught(int number) { printf("caught %d\n", number); }

/* Seeded traffic through every allocation call, each block checked before it goes. */
static void churn(void) {
  enum { SLOTS = 200 };
  static unsigned char *block[SLOTS];
  static size_t size[SLOTS];
  unsigned seed = 1, wrong = 0;
  for (int round = 0; round < 20000; round++) {
    int i = rand_r(&seed) % SLOTS, how = rand_r(&seed) % 5;
    size_t bytes = 1 + rand_r(&seed) % (1 << rand_r(&seed) % (round % 500 ? 14 : 22));
    if (block[i]) wrong += block[i][0] != i || block[i][size[i] - 1] != i || malloc_usable_size(block[i]) < size[i];
    if (how == 0) {
      size_t kept = bytes < size[i] ? bytes : size[i];
      block[i] = realloc(block[i], bytes);
      wrong += kept && block[i][kept - 1] != i;
    } else {
      free(block[i]);
      block[i] = how == 1 ? calloc(bytes, 1) : how == 2 ? memalign(4096, bytes) : malloc(bytes);
      wrong += how == 1 && (block[i][0] || memcmp(block[i], block[i] + 1, bytes - 1));
      wrong += (uintptr_t)block[i] % (how == 2 ? 4096 : 16) != 0;
    }
    memset(block[i], i, size[i] = bytes);
  }
  void *volatile huge = malloc(SIZE_MAX / 2);
  printf("%u wrong, huge %d %d\n", wrong, huge == NULL, errno == ENOMEM);
}

static void clocks(void) {
  struct timespec monotonic, calendar;
  struct timeval day;
  struct rusage usage;
  struct tms ticks;
  sleep(1000);
  usleep(250000);
  nanosleep(&(struct timespec){0, 250000000}, NULL);
  clock_gettime(CLOCK_MONOTONIC, &monotonic);
  timespec_get(&calendar, TIME_UTC);
  gettimeofday(&day, NULL);
  getrusage(RUSAGE_SELF, &usage);
  times(&ticks);
  printf("%.3f %.3f %.3f %.3f\n", monotonic.tv_sec + monotonic.tv_nsec / 1e9, (double)clock() / CLOCKS_PER_SEC,
         usage.ru_utime.tv_sec + usage.ru_utime.tv_usec / 1e6, (double)ticks.tms_utime / sysconf(_SC_CLK_TCK));
  printf("%ld %ld %ld\n", (long)time(NULL), (long)day.tv_sec, (long)calendar.tv_sec);
}

__attribute__((noinline)) static int deep(void) {
  volatile char big[100 << 20];
  big[0] = 9;
  return big[0];
}

int main(int argc, char **argv) {
  if (IS("echo")) {
    for (int i = 2; i < argc; i++) printf("[%s]", argv[i]);
    printf(" %s %d\n", getenv("GREETING"), ++counter);
    size_t room = 2;
    char *line = malloc(room); /* which libc enlarges */
    while (getline(&line, &room, stdin) > 0) fputs(line, stdout);
    free(line);
    free(strdup("which libc allocates"));
    fputs("to stderr\n", stderr);
    return 42;
  }
  if (IS("name")) return puts(argv[0]) < 0;
  if (IS("environment")) return system("env | grep -e SWRUN_WORKER -e SWRUN_ARGV0; echo done") != 0;
  if (IS("heap")) return churn(), 0;
  if (IS("clocks")) return clocks(), 0;
  if (IS("deep")) return deep();
  if (IS("signals")) {
    signal(SIGUSR1, caught);
    signal(SIGUSR2, SIG_IGN);
    raise(SIGUSR1);
    raise(SIGUSR2);
    return 0;
  }
  if (IS("flood"))
    for (;;) puts("more");
  atexit(handler);
  if (IS("exit")) exit(256 + 4);
  if (IS("errx")) errx(5, "libc's own exit");
  if (IS("_exit")) _exit(6);
  return 0;
}

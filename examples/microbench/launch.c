/* Measures an empty spawn and join on all the job's core groups, and writes sw26010pro-launch.csv. */
#include <crts.h>
#include <sys/time.h>

extern void SLAVE_FUN(nothing)();
double results[64]; /* for the other kernels of slave.c */

static double microseconds(void) {
  struct timeval now;
  gettimeofday(&now, 0);
  return now.tv_sec * 1e6 + now.tv_usec;
}

int main(int argc, char **argv) {
  enum { REPEATS = 32 };
  if (argc != 2) return fprintf(stderr, "usage: %s GROUPS\n", argv[0]), 2;
  athread_init_cgs();
  double start = 0;
  for (int i = -1; i < REPEATS; i++) { /* the first spawn is far slower */
    if (i == 0) start = microseconds();
    athread_spawn_cgs(nothing, 0);
    athread_join_cgs();
  }
  double each = (microseconds() - start) / REPEATS;
  FILE *out = fopen("sw26010pro-launch.csv", "w");
  if (!out) return perror("sw26010pro-launch.csv"), 1;
  fprintf(out, "groups,spawn_us\n%s,%.2f\n", argv[1], each);
  return fclose(out) != 0;
}

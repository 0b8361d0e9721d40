/* Lets a program be started directly, although it is a shared object: it hands itself to swrun. */
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The driver writes the path here after linking. */
__attribute__((section(".swrun.launcher"), visibility("default"))) char swrun_launcher[PATH_MAX] = "";

enum { CANNOT_START = 127 };

/* Called by swrun_launch with the kernel's first stack: argc, then argv. */
__attribute__((noreturn)) void swrun_hand_over(long *stack) {
  long argc = stack[0];
  char **argv = (char **)(stack + 1);
  char *program = realpath("/proc/self/exe", NULL);
  char **words = calloc(argc + 4, sizeof *words);
  if (program && words && argc > 0) {
    memcpy(words, (char *[]){"swrun", "run", program, "--"}, 4 * sizeof *words);
    memcpy(words + 4, argv + 1, (argc - 1) * sizeof *words);
    setenv("SWRUN_ARGV0", argv[0], 1);
    execv(swrun_launcher, words);
    execvp("swrun", words);
  }
  fprintf(stderr, "this program runs under swrun, which is neither at %s nor on PATH: %s\n", swrun_launcher,
          strerror(errno));
  _exit(CANNOT_START);
}

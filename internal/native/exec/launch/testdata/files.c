/* Runs its argument in a shell, after it has copied its input if asked. */
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  FILE *log = fopen("log", "a+");
  int lines = 0;
  for (int c; (c = getc(log)) != EOF;) lines += c == '\n';
  fprintf(log, "run %d\n", lines + 1);
  printf("run %d\n", lines + 1);
  if (argc > 2)
    for (int c; (c = getchar()) != EOF;) putchar(c);
  fflush(NULL);
  return system(argv[1]) != 0;
}

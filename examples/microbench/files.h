/* How the MPE writes its results. */
#include <stdio.h>
#include <stdlib.h>

static void *or_fail(void *result, const char *what) {
  if (!result) perror(what), exit(1);
  return result;
}

static FILE *create(const char *name, const char *columns) {
  FILE *out = or_fail(fopen(name, "w"), name);
  fprintf(out, "%s\n", columns);
  return out;
}

static void finish(FILE *out) {
  if (ferror(out) | fclose(out)) perror("cannot write the results"), exit(1);
}

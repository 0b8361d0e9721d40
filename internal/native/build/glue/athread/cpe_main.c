// Starts a program that is CPE code alone: every CPE of the job runs its main.
#include "athread_glue.h"

int athread_init(void), athread_join(void), __real_athread_spawn(void *function, void *argument, int flush);
int slave_main(int argc, char **argv, char **environment);

static int count, status;
static char **arguments, **variables;

// Reports go by this name. The program's status is that of the first CPE to fail.
__attribute__((visibility("default"))) void slave_cpe_main(void) {
  int own = slave_main(count, arguments, variables);
  if (!status) status = own;
}

int swrun_main_on_cpes(int argc, char **argv, char **environment) {
  count = argc;
  arguments = argv;
  variables = environment;
  athread_init();
  __real_athread_spawn(slave_cpe_main, NULL, 1);
  athread_join();
  return status;
}

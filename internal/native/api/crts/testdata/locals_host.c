// Transfers to and from local arrays. The arguments are a kernel's number, and how many bytes too far it goes.
#include <athread.h>
#include <stdlib.h>

void slave_run(void *), slave_fortran_(void *);
int kernel, extra;

int main(int argc, char **argv) {
  long on_host[8] = {0};
  kernel = atoi(argv[1]), extra = atoi(argv[argc - 1]);
  athread_init();
  kernel ? athread_spawn(run, on_host) : athread_spawn(fortran_, &extra);
  return athread_join();
}

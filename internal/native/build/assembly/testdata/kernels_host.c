#include <athread.h>
#include <stdlib.h>

extern void SLAVE_FUN(on_cpes)(void *);
long which, shared[8];

int main(int count, char **arguments) {
  which = atoi(arguments[1]);
  athread_init();
  athread_spawn(on_cpes, 0);
  athread_join();
}

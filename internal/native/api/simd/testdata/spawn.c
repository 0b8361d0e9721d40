#include <athread.h>

extern void SLAVE_FUN(check)(void *);

int main(int argc, char **argv) {
  athread_init();
  athread_spawn(check, argv[argc > 1]);
  athread_join();
  return 0;
}

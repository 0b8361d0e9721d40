#include <athread.h>

#include "instructions.h"

extern void SLAVE_FUN(on_cpe)(void *);

int main(void) {
  check_all("MPE");
  athread_init();
  athread_spawn(on_cpe, 0);
  athread_join();
}

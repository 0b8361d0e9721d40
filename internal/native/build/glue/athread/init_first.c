// A link with -mdynamic or -mstatic has the CPEs ready before main.
#include <stdlib.h>

int athread_init(void);

__attribute__((constructor(101))) void swrun_init_first(void) {
  if (!getenv("ATHREAD_INIT_LATER")) athread_init();
}

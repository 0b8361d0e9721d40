#include <athread.h>

#include "expect.h"
#include "bits256.h"
#include "language.h"

#ifdef __cplusplus
extern "C"
#endif
void slave_check(void *);

int main(void) {
  check_all("MPE");
  athread_init();
  __real_athread_spawn((void *)slave_check, 0);
  athread_join();
}

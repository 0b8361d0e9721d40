#include <slave.h>

#include "expect.h"
#if __SWRUN_GENERATION__ == 1
#include "bits256.h"
#else
#include "bits512.h"
#endif
#include "language.h"

#ifdef __cplusplus
extern "C"
#endif
void check(void *unused) {
  if (!unused && athread_get_id(-1) == 0)
    check_all("CPE");
}

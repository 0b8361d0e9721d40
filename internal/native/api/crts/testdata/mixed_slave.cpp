#include <dma.h>
#include <simd.h>
#include <slave.h>

#include <algorithm>

#include "cases.h"

static __thread_local long row[N];
static __thread_local doublev8 minus_two = -(doublev8)1.0 * 2.0;

extern "C" void twice() {
  volatile int reply = 0;
  dma_desc get;
  dma_set_op(&get, DMA_GET), dma_set_size(&get, sizeof row), dma_set_reply(&get, &reply);
  dma(get, in[CRTS_tid], row);
  dma_wait(&reply, 1);
  doublev8 first_alone = {1.0};
  long *unallocated = (long *)CRTS_get_free_addr(), two = first_alone[7] - minus_two[7] * first_alone[0];
  std::transform(row, row + N, unallocated, [=](long x) { return two * x; });
  athread_dma_put(in[std::min(CRTS_tid, 63)], unallocated, sizeof row);
}

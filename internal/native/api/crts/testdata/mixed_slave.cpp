#include <dma.h>
#include <slave.h>

#include <algorithm>

#include "cases.h"

static __thread_local long row[N];

extern "C" void twice() {
  volatile int reply = 0;
  dma_desc get;
  dma_set_op(&get, DMA_GET), dma_set_size(&get, sizeof row), dma_set_reply(&get, &reply);
  dma(get, in[CRTS_tid], row);
  dma_wait(&reply, 1);
  std::transform(row, row + N, row, [](long x) { return 2 * x; });
  athread_dma_put(in[std::min(CRTS_tid, 63)], row, sizeof row);
}

#include <crts.h>

#include "cases.h"

extern __cross __uncached long by_cpes, arrivals[6 * CPES];
__thread_local long row[N];

void meet(long *block) {
  CRTS_dma_get(row, block, sizeof row);
  arrivals[CPES * _CGN + _PEN] = row[_PEN] + 1;
  athread_ssync_node();
  for (int group = 0; group < CRTS_node_size; group++) EXPECT(arrivals[CPES * group + 63 - _PEN] == 64 - _PEN);
}

void count(void) {
  CRTS_smutex_lock_node();
  by_cpes++;
  CRTS_smutex_unlock_node();
}

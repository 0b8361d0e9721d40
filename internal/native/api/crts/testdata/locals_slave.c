#include <crts.h>
#include <dma.h>

extern int kernel, extra;
static long in[1024];
__thread_local long row[128];
__thread_local volatile int reply;

static void described(void) {
  long tile[2][8];
  dma_desc get;
  dma_set_op(&get, DMA_GET), dma_set_reply(&get, &reply), dma_set_size(&get, sizeof tile[1] + extra);
  dma(get, in, tile[1]);
  dma_wait(&reply, 1);
}

static __attribute__((noipa)) void fetch(void *to, int bytes) { CRTS_dma_get(to, in, bytes); }

static void passed_on(void) {
  long aligned[8] __attribute__((aligned(128)));
  fetch(aligned, sizeof aligned + extra);
}

static void pushes_arguments(void) {
  long wide[8] __attribute__((aligned(64)));
  CRTS_dma_get(wide, in, sizeof wide + extra);
}

static void sent(void) {
  long mine[8] = {0};
  CRTS_rma_put(mine, sizeof mine + extra, _PEN, row, (crts_rply_t *)&reply);
  CRTS_rma_wait_value(&reply, 1);
}

static void of_any_size(int n) {
  long sized[n];
  fetch(sized, sizeof sized + 64 * extra);
}

// The compiler may put all of these in one place.
static void sharing(void) {
  long small[8];
  { long large[64]; fetch(large, sizeof large); }
  { fetch((long[128]){0}, 1024); }
  fetch(small, sizeof small + 256 * extra);
}

void run(long *on_host) {
  if (kernel == 1) described();
  if (kernel == 2) passed_on();
  if (kernel == 3) pushes_arguments();
  if (kernel == 4) sent();
  if (kernel == 5) CRTS_dma_get(row, on_host, 64 + extra);
  if (kernel == 6) of_any_size(kernel);
  if (kernel == 7) sharing();
}

#include <crts.h>
#include <stdlib.h>

#include "spawns.h"

static __thread_local double buffers[2][TILE];
static __thread_local crts_rply_t got[2], sent;

void blocking(job *given) {
  job j;
  double tile[TILE];
  CRTS_dma_get(&j, given, sizeof j);
  for (int t = CRTS_tid; t < j.tiles; t += j.cpes) {
    CRTS_dma_get(tile, j.from + j.order[t] * TILE, sizeof tile);
    for (int i = 0; i < TILE; i++) tile[i] = 0.5 * tile[i] + 1;
    CRTS_dma_put_stride(j.to + t * TILE, tile, sizeof tile / 2, sizeof *tile, sizeof *tile);
  }
}

void overlapped(job *j) {
  int turn = 0;
  sent = 0;
  for (int t = CRTS_tid; t < j->tiles; t += j->cpes, turn++) {
    double *buffer = buffers[turn % 2];
    int primed = t == j->primed;
    got[turn % 2] = primed;
    CRTS_dma_iget(buffer, j->from + t * TILE, sizeof buffers[0], &got[turn % 2]);
    CRTS_dma_wait_value(&sent, turn);
    if (t != j->hasty) CRTS_dma_wait_value(&got[turn % 2], 1 + primed);
    for (int i = 0; i < TILE; i++) buffer[i] = 0.75 * buffer[i];
    CRTS_dma_wait_value(&got[turn % 2], 1 + primed);
    CRTS_dma_iput(j->to + t * TILE, buffer, sizeof buffers[0], &sent);
  }
  CRTS_dma_wait_value(&sent, turn);
}

void polling(job *j) {
  volatile int reply;
  double *tile = ldm_malloc(TILE * sizeof *tile);
  for (int t = CRTS_tid; t < j->tiles; t += j->cpes) {
    int primed = t == j->primed;
    reply = primed;
    athread_get(PE_MODE, j->from + t * TILE, tile, TILE * sizeof *tile, (void *)&reply, 0, 0, 0);
    while (reply != 1 + primed) {}
    for (int i = 0; i < TILE; i++) tile[i] = tile[i] + 1;
    reply = 0;
    athread_put(PE_MODE, tile, j->to + t * TILE, TILE * sizeof *tile, (void *)&reply, 0, 0);
    while (reply != 1) {}
  }
  ldm_free(tile, TILE * sizeof *tile);
}

/* It goes through the cache, and through a block of the heap that is gone when the kernel ends. */
void calling(job *j) {
  for (int t = CRTS_tid; t < j->tiles; t += 4 * j->cpes) {
    double *scratch = malloc(sizeof buffers[0]);
    CRTS_dma_get(buffers[0], j->from + j->order[t] * TILE, sizeof buffers[0]);
    CRTS_dma_put(scratch, buffers[0], sizeof buffers[0]);
    j->to[t * TILE] = scratch[1] + rand() % 3;
    flush_slave_cache();
    free(scratch);
  }
}

/* Every CPE gets what one asks for, hands a tile to the next, and takes part in a sum. */
void sharing(job *j) {
  static __thread_local double mine[TILE], sums[2], room[2];
  got[0] = sent = 0;
  CRTS_dma_bcast_coll(buffers[0], j->from, sizeof buffers[0]);
  CRTS_dma_get(mine, j->from + CRTS_tid * TILE, sizeof mine);
  CRTS_ssync_array();
  CRTS_rma_iput(mine, &sent, sizeof mine, (CRTS_tid + 9) % 64, buffers[1], &got[0]);
  if (CRTS_tid == j->primed % 64) CRTS_dma_get(room, j->from, sizeof room);
  CRTS_rma_wait_value(&sent, 1);
  CRTS_rma_wait_value(&got[0], 1);
  sums[0] = sums[1] = buffers[1][0];
  CRTS_scoll_redurt(sums, sums, 2, CRTS_double, OP_add, room, 2);
  for (int i = 0; i < TILE; i++) mine[i] = 0.25 * (buffers[0][i] + buffers[1][i]) + sums[1] / 256;
  CRTS_dma_put(j->to + CRTS_tid * TILE, mine, sizeof mine);
}

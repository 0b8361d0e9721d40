// DMA, RMA and register communication.
#include <string.h>

#include "athread_glue.h"

enum { MODE_SHIFT = 1, ROOM_SHIFT = 8, DMA_PUT = 0, ROW_BUS = 0, COLUMN_BUS = 1 };

int swrun_dma(int flags, long ldm, long memory, long bytes, long block, long gap, long reply, unsigned long room) {
  return REQUEST("dma", flags, ldm, memory, bytes, block, gap, reply, room);
}

int swrun_rma(int flags, long local, long local_reply, long bytes, long whom, long remote, long remote_reply) {
  return REQUEST("rma", flags, local, local_reply, bytes, whom, remote, remote_reply);
}

int swrun_wait(long reply, int count) { return REQUEST("wait", reply, count); }
int swrun_fence(void) { return REQUEST("fence"); }

int swrun_reduce(long from, long to, long count, long type, long operation, long scratch, long scratch_count) {
  return REQUEST("reduce", from, to, count, type, operation, scratch, scratch_count);
}

int swrun_alltoall(long from, long to, long unit, long scratch, long scratch_count) {
  return REQUEST("alltoall", from, to, unit, scratch, scratch_count);
}

int swrun_shared_dma(long to, long from, long bytes, int to_memory) {
  return REQUEST("shared-dma", to_memory ? from : to, to_memory ? to : from, bytes, to_memory);
}

int swrun_shared_copy(long to, long from, long bytes) { return REQUEST("shared-copy", to, from, bytes); }

LIBRARY int athread_get(int mode, const void *memory, void *ldm, int bytes, void *reply, char mask, int gap,
                        int block) {
  return REQUEST("legacy-dma", mode << MODE_SHIFT | SWRUN_GET, ldm, memory, bytes, block, gap, reply, (uint8_t)mask);
}

int athread_dma_within(int put, int mode, long memory, long ldm, int bytes, long reply, char mask, int gap, int block,
                       unsigned long room) {
  return REQUEST("legacy-dma", mode << MODE_SHIFT | put, ldm, memory, bytes, block, gap, reply,
                 room << ROOM_SHIFT | (uint8_t)mask);
}

LIBRARY int athread_put(int mode, const void *ldm, void *memory, int bytes, void *reply, int gap, int block) {
  return REQUEST("legacy-dma", mode << MODE_SHIFT | SWRUN_PUT, ldm, memory, bytes, block, gap, reply);
}

int swrun_dma_fields(int mode, int op, long memory, long ldm, long bytes, long reply, int mask, long gap, long block) {
  if (op > 1) return REQUEST("dma-descriptor", (uint64_t)op << 56); // a barrier, or what is refused
  return REQUEST("legacy-dma", mode << MODE_SHIFT | (op == DMA_PUT), ldm, memory, bytes, block, gap, reply,
                 (uint8_t)mask);
}

void swrun_issue_dma(unsigned __int128 descriptor, long memory, long ldm) {
  REQUEST("dma-descriptor", descriptor, descriptor >> 64, memory, ldm);
}

INLINE uint64_t word(const void *descriptor, int i) {
  uint64_t words[2];
  memcpy(words, descriptor, sizeof words);
  return words[i];
}

void swrun_asm_dma(const void *d, unsigned long memory, unsigned long ldm) {
  REQUEST("dma-descriptor", word(d, 0), word(d, 1), memory, ldm);
}
void swrun_asm_rma(const void *d, unsigned long remote, unsigned long local) {
  REQUEST("rma-descriptor", word(d, 0), word(d, 1), remote, local);
}

void swrun_asm_putr(const void *value, unsigned long column) { REQUEST("send", ROW_BUS, value, column); }
void swrun_asm_putc(const void *value, unsigned long row) { REQUEST("send", COLUMN_BUS, value, row); }
void swrun_asm_getr(void *value) { REQUEST("receive", ROW_BUS, value); }
void swrun_asm_getc(void *value) { REQUEST("receive", COLUMN_BUS, value); }

// The CPEs' transfers as Fortran calls them: by reference, with default integers.
#include "athread_glue.h"

typedef const int *integer;

LIBRARY int athread_get_(integer mode, void *memory, void *ldm, integer bytes, void *reply, const char *mask,
                         integer gap, integer block) {
  return REQUEST("legacy-dma", *mode << 1 | SWRUN_GET, ldm, memory, *bytes, *block, *gap, reply, (uint8_t)*mask);
}

LIBRARY int athread_put_(integer mode, void *ldm, void *memory, integer bytes, void *reply, integer gap,
                         integer block) {
  return REQUEST("legacy-dma", *mode << 1 | SWRUN_PUT, ldm, memory, *bytes, *block, *gap, reply);
}

INLINE int dma(int flags, void *to, void *from, int bytes, int block, int gap, void *reply) {
  return REQUEST("dma", flags, flags & SWRUN_PUT ? from : to, flags & SWRUN_PUT ? to : from, bytes, block, gap, reply,
                 -1);
}

#define DMA_FORMS(name, way) \
  LIBRARY int crts_dma_##name##_(void *to, void *from, integer bytes) { \
    return dma(way | SWRUN_BLOCKS, to, from, *bytes, 0, 0, 0); \
  } \
  LIBRARY int crts_dma_i##name##_(void *to, void *from, integer bytes, void *reply) { \
    return dma(way, to, from, *bytes, 0, 0, reply); \
  } \
  LIBRARY int crts_dma_##name##_stride_(void *to, void *from, integer bytes, integer block, integer gap) { \
    return dma(way | SWRUN_BLOCKS, to, from, *bytes, *block, *gap, 0); \
  } \
  LIBRARY int crts_dma_i##name##_stride_(void *to, void *from, integer bytes, integer block, integer gap, \
                                         void *reply) { \
    return dma(way, to, from, *bytes, *block, *gap, reply); \
  } \
  SYNONYM(athread_dma_##name##_, crts_dma_##name##_) \
  SYNONYM(athread_dma_i##name##_, crts_dma_i##name##_) \
  SYNONYM(athread_dma_##name##_stride_, crts_dma_##name##_stride_) \
  SYNONYM(athread_dma_i##name##_stride_, crts_dma_i##name##_stride_)

#define RMA_FORMS(name, way)                                                                                       \
  LIBRARY int crts_rma_##name##_(void *local, integer bytes, integer peer, void *remote, void *got) {              \
    return REQUEST("rma", way | SWRUN_BLOCKS, local, 0, *bytes, *peer, remote, got);                               \
  }                                                                                                                \
  LIBRARY int crts_rma_i##name##_(void *local, void *sent, integer bytes, integer peer, void *remote, void *got) { \
    return REQUEST("rma", way, local, sent, *bytes, *peer, remote, got);                                           \
  }                                                                                                                \
  SYNONYM(athread_rma_##name##_, crts_rma_##name##_)                                                               \
  SYNONYM(athread_rma_i##name##_, crts_rma_i##name##_)

DMA_FORMS(get, SWRUN_GET)
DMA_FORMS(put, SWRUN_PUT)
RMA_FORMS(get, SWRUN_GET)
RMA_FORMS(put, SWRUN_PUT)

LIBRARY int crts_dma_wait_value_(void *reply, integer count) { return REQUEST("wait", reply, *count); }
SYNONYM(crts_rma_wait_value_, crts_dma_wait_value_)
SYNONYM(athread_dma_wait_value_, crts_dma_wait_value_)
SYNONYM(athread_rma_wait_value_, crts_dma_wait_value_)

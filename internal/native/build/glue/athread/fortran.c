// The CPEs' transfers as Fortran calls them: by reference, with default integers.
#include "athread_glue.h"

#define DMA(flags, ldm, memory, block, gap, reply) "dma", flags, ldm, memory, *bytes, block, gap, reply, -1
#define RMA(flags, local, sent, whom, remote, got) "rma", flags, local, sent, *bytes, whom, remote, got

LIBRARY int athread_get_(integer mode, void *memory, void *ldm, integer bytes, void *reply, const char *mask,
                         integer gap, integer block) {
  return REQUEST("legacy-dma", *mode << 1 | SWRUN_GET, ldm, memory, *bytes, *block, *gap, reply, (uint8_t)*mask);
}

LIBRARY int athread_put_(integer mode, void *ldm, void *memory, integer bytes, void *reply, integer gap,
                         integer block) {
  return REQUEST("legacy-dma", *mode << 1 | SWRUN_PUT, ldm, memory, *bytes, *block, *gap, reply);
}

// The first two names are those of a DMA that blocks, plain and strided. The ends say which argument lies in LDM.
#define DMA_FORMS(plain, strided, unblocked, flags, blocking, ldm, memory)                                \
  FORTRAN(plain, (void *to, void *from, integer bytes), DMA(flags | blocking, ldm, memory, 0, 0, 0))      \
  FORTRAN(strided, (void *to, void *from, integer bytes, integer block, integer gap),                     \
          DMA(flags | blocking, ldm, memory, *block, *gap, 0))                                            \
  FORTRAN(unblocked, (void *to, void *from, integer bytes, void *reply), DMA(flags, ldm, memory, 0, 0, reply)) \
  FORTRAN(unblocked##_stride, (void *to, void *from, integer bytes, integer block, integer gap, void *reply),  \
          DMA(flags, ldm, memory, *block, *gap, reply))

DMA_FORMS(dma_get, dma_get_stride, dma_iget, SWRUN_GET, SWRUN_BLOCKS, to, from)
DMA_FORMS(dma_put, dma_put_stride, dma_iput, SWRUN_PUT, SWRUN_BLOCKS, from, to)
DMA_FORMS(dma_bcast_coll, dma_bcast_stride_coll, dma_ibcast, SWRUN_ARRAY, SWRUN_TOGETHER, to, from)
DMA_FORMS(dma_row_bcast_coll, dma_row_bcast_stride_coll, dma_row_ibcast, SWRUN_ROW, SWRUN_TOGETHER, to, from)
DMA_FORMS(dma_col_bcast_coll, dma_col_bcast_stride_coll, dma_col_ibcast, SWRUN_COLUMN, SWRUN_TOGETHER, to, from)

#define RMA_TO_PEER(name, way)                                                                             \
  FORTRAN(rma_##name, (void *local, integer bytes, integer peer, void *remote, void *got),                 \
          RMA(way | SWRUN_BLOCKS, local, 0, *peer, remote, got))                                           \
  FORTRAN(rma_i##name, (void *local, void *sent, integer bytes, integer peer, void *remote, void *got),    \
          RMA(way, local, sent, *peer, remote, got))

#define RMA_TO_SCOPE(prefix, scope)                                                                        \
  FORTRAN(prefix##bcast, (void *to, void *from, integer bytes, void *got),                                 \
          RMA(SWRUN_PUT | SWRUN_BLOCKS | scope, from, 0, 0, to, got))                                      \
  FORTRAN(prefix##bcast_coll, (void *to, void *from, integer bytes, integer root),                         \
          RMA(SWRUN_PUT | SWRUN_BLOCKS | SWRUN_TOGETHER | scope, from, 0, *root, to, 0))

#define RMA_TO_LINES(prefix, scope)                                                                        \
  RMA_TO_SCOPE(prefix, scope)                                                                              \
  FORTRAN(prefix##ibcast, (void *to, void *from, integer bytes, void *sent, void *got),                    \
          RMA(SWRUN_PUT | scope, from, sent, 0, to, got))                                                  \
  FORTRAN(prefix##mcast, (void *to, void *from, integer bytes, const uint8_t *mask, void *got),            \
          RMA(SWRUN_PUT | SWRUN_BLOCKS | SWRUN_MASKED | scope, from, 0, *mask, to, got))                   \
  FORTRAN(prefix##imcast, (void *to, void *from, integer bytes, void *sent, const uint8_t *mask, void *got), \
          RMA(SWRUN_PUT | SWRUN_MASKED | scope, from, sent, *mask, to, got))

RMA_TO_PEER(get, SWRUN_GET)
RMA_TO_PEER(put, SWRUN_PUT)
RMA_TO_SCOPE(rma_, SWRUN_ARRAY)
RMA_TO_LINES(rma_row_, SWRUN_ROW)
RMA_TO_LINES(rma_col_, SWRUN_COLUMN)
FORTRAN(rma_ibcast, (void *to, void *from, void *sent, integer bytes, void *got),
        RMA(SWRUN_PUT | SWRUN_ARRAY, from, sent, 0, to, got))

#define WAITS(engine)                                                                   \
  FORTRAN(engine##_wait_value, (void *reply, integer count), "wait", reply, *count)     \
  FORTRAN(engine##_barrier, (void), "fence")                                            \
  FORTRAN(engine##_all_barrier, (void), "fence")

WAITS(dma)
WAITS(rma)

FORTRAN(memcpy_sldm, (void *to, void *from, integer bytes, integer to_memory),
        "shared-dma", *to_memory ? from : to, *to_memory ? to : from, *bytes, *to_memory)
FORTRAN(sldm_get, (void *to, void *from, integer bytes), "shared-copy", to, from, *bytes)
FORTRAN(alltoall, (void *from, void *to, integer unit), "alltoall", from, to, *unit)
FORTRAN(alltoall_inplace, (void *data, integer unit, void *scratch, integer units),
        "alltoall", 0, data, *unit, scratch, *units)
FORTRAN(redurt, (void *from, void *to, integer count, integer type, integer op, void *scratch, integer room),
        "reduce", from, to, *count, *type, *op, scratch, *room)
SYNONYM(crts_scoll_alltoall_, athread_alltoall_)
SYNONYM(crts_scoll_alltoall_inplace_, athread_alltoall_inplace_)
SYNONYM(crts_scoll_redurt_, athread_redurt_)

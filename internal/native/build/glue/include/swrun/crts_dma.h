/* DMA on the SW26010pro. The destination comes first, and a gap is what lies between two blocks. */
#ifndef SWRUN_CRTS_DMA_H
#define SWRUN_CRTS_DMA_H

#define SWRUN_DMA(flags, ldm, memory, bytes, block, gap, reply) \
  swrun_dma(flags, (long)(ldm), (long)(memory), bytes, block, gap, (long)(reply), \
            __builtin_object_size((const void *)(ldm), 0))

#define CRTS_dma_get_stride(ldm, memory, bytes, block, gap) \
  SWRUN_DMA(SWRUN_GET | SWRUN_BLOCKS, ldm, memory, bytes, block, gap, 0)
#define CRTS_dma_put_stride(memory, ldm, bytes, block, gap) \
  SWRUN_DMA(SWRUN_PUT | SWRUN_BLOCKS, ldm, memory, bytes, block, gap, 0)
#define CRTS_dma_iget_stride(...) SWRUN_DMA(SWRUN_GET, __VA_ARGS__)
#define CRTS_dma_iput_stride(memory, ldm, ...) SWRUN_DMA(SWRUN_PUT, ldm, memory, __VA_ARGS__)
#define CRTS_dma_get(ldm, memory, bytes) CRTS_dma_get_stride(ldm, memory, bytes, 0, 0)
#define CRTS_dma_put(memory, ldm, bytes) CRTS_dma_put_stride(memory, ldm, bytes, 0, 0)
#define CRTS_dma_iget(ldm, memory, bytes, reply) CRTS_dma_iget_stride(ldm, memory, bytes, 0, 0, reply)
#define CRTS_dma_iput(memory, ldm, bytes, reply) CRTS_dma_iput_stride(memory, ldm, bytes, 0, 0, reply)

/* One CPE calls these. */
#define CRTS_dma_ibcast_stride(...) SWRUN_DMA(SWRUN_ARRAY, __VA_ARGS__)
#define CRTS_dma_row_ibcast_stride(...) SWRUN_DMA(SWRUN_ROW, __VA_ARGS__)
#define CRTS_dma_col_ibcast_stride(...) SWRUN_DMA(SWRUN_COLUMN, __VA_ARGS__)
#define CRTS_dma_ibcast(ldm, memory, bytes, reply) SWRUN_DMA(SWRUN_ARRAY, ldm, memory, bytes, 0, 0, reply)
#define CRTS_dma_row_ibcast(ldm, memory, bytes, reply) SWRUN_DMA(SWRUN_ROW, ldm, memory, bytes, 0, 0, reply)
#define CRTS_dma_col_ibcast(ldm, memory, bytes, reply) SWRUN_DMA(SWRUN_COLUMN, ldm, memory, bytes, 0, 0, reply)

/* Every CPE in scope calls these. */
#define CRTS_dma_bcast_stride_coll(...) SWRUN_DMA(SWRUN_ARRAY | SWRUN_TOGETHER, __VA_ARGS__, 0)
#define CRTS_dma_row_bcast_stride_coll(...) SWRUN_DMA(SWRUN_ROW | SWRUN_TOGETHER, __VA_ARGS__, 0)
#define CRTS_dma_col_bcast_stride_coll(...) SWRUN_DMA(SWRUN_COLUMN | SWRUN_TOGETHER, __VA_ARGS__, 0)
#define CRTS_dma_bcast_coll(...) CRTS_dma_bcast_stride_coll(__VA_ARGS__, 0, 0)
#define CRTS_dma_row_bcast_coll(...) CRTS_dma_row_bcast_stride_coll(__VA_ARGS__, 0, 0)
#define CRTS_dma_col_bcast_coll(...) CRTS_dma_col_bcast_stride_coll(__VA_ARGS__, 0, 0)

#define CRTS_dma_wait_value(reply, count) swrun_wait((long)(reply), count)
#define CRTS_dma_all_barrier() swrun_fence()

#define athread_dma_get_stride CRTS_dma_get_stride
#define athread_dma_put_stride CRTS_dma_put_stride
#define athread_dma_iget_stride CRTS_dma_iget_stride
#define athread_dma_iput_stride CRTS_dma_iput_stride
#define athread_dma_get CRTS_dma_get
#define athread_dma_put CRTS_dma_put
#define athread_dma_iget CRTS_dma_iget
#define athread_dma_iput CRTS_dma_iput
#define athread_dma_ibcast_stride CRTS_dma_ibcast_stride
#define athread_dma_row_ibcast_stride CRTS_dma_row_ibcast_stride
#define athread_dma_col_ibcast_stride CRTS_dma_col_ibcast_stride
#define athread_dma_ibcast CRTS_dma_ibcast
#define athread_dma_row_ibcast CRTS_dma_row_ibcast
#define athread_dma_col_ibcast CRTS_dma_col_ibcast
#define athread_dma_bcast_stride_coll CRTS_dma_bcast_stride_coll
#define athread_dma_row_bcast_stride_coll CRTS_dma_row_bcast_stride_coll
#define athread_dma_col_bcast_stride_coll CRTS_dma_col_bcast_stride_coll
#define athread_dma_bcast_coll CRTS_dma_bcast_coll
#define athread_dma_row_bcast_coll CRTS_dma_row_bcast_coll
#define athread_dma_col_bcast_coll CRTS_dma_col_bcast_coll
#define athread_dma_wait_value CRTS_dma_wait_value
#define athread_dma_all_barrier CRTS_dma_all_barrier
#define CRTS_dma_barrier athread_dma_barrier

#define __builtin_sw_slave_athread_dma(mode, op, memory, ldm, bytes, reply, mask, gap, block) \
  swrun_dma_fields(mode, op, (long)(memory), (long)(ldm), bytes, (long)(reply), mask, gap, block)

#endif

/* RMA and collectives on the SW26010pro. A remote address is the caller's own address of that object. */
#ifndef SWRUN_CRTS_RMA_H
#define SWRUN_CRTS_RMA_H

#define SWRUN_RMA(flags, local, local_reply, bytes, whom, remote, remote_reply) \
  swrun_rma(flags, (long)(local), (long)(local_reply), bytes, whom, (long)(remote), (long)(remote_reply))

#define CRTS_rma_iput(...) SWRUN_RMA(SWRUN_PUT, __VA_ARGS__)
#define CRTS_rma_iget(...) SWRUN_RMA(SWRUN_GET, __VA_ARGS__)
#define CRTS_rma_put(local, ...) SWRUN_RMA(SWRUN_PUT | SWRUN_BLOCKS, local, 0, __VA_ARGS__)
#define CRTS_rma_get(local, ...) SWRUN_RMA(SWRUN_GET | SWRUN_BLOCKS, local, 0, __VA_ARGS__)
#define CRTS_rma_wait_value(reply, count) swrun_wait((long)(reply), count)
#define CRTS_rma_barrier() swrun_fence()
#define CRTS_rma_all_barrier() swrun_fence()

/* The sender alone calls these. It receives too, but in the forms that end in _other. */
#define SWRUN_IMCAST(flags, to, from, bytes, sent, mask, got) \
  SWRUN_RMA(SWRUN_PUT | flags, from, sent, bytes, mask, to, got)
#define SWRUN_MCAST(flags, to, from, bytes, mask, got) SWRUN_IMCAST(SWRUN_BLOCKS | flags, to, from, bytes, 0, mask, got)
#define SWRUN_IBCAST(flags, to, from, bytes, sent, got) SWRUN_IMCAST(flags, to, from, bytes, sent, 0, got)
#define SWRUN_BCAST(flags, to, from, bytes, got) SWRUN_MCAST(flags, to, from, bytes, 0, got)

#define CRTS_rma_bcast(...) SWRUN_BCAST(SWRUN_ARRAY, __VA_ARGS__)
#define CRTS_rma_row_bcast(...) SWRUN_BCAST(SWRUN_ROW, __VA_ARGS__)
#define CRTS_rma_col_bcast(...) SWRUN_BCAST(SWRUN_COLUMN, __VA_ARGS__)
#define CRTS_rma_ibcast(to, from, sent, bytes, got) SWRUN_IBCAST(SWRUN_ARRAY, to, from, bytes, sent, got)
#define CRTS_rma_row_ibcast(...) SWRUN_IBCAST(SWRUN_ROW, __VA_ARGS__)
#define CRTS_rma_col_ibcast(...) SWRUN_IBCAST(SWRUN_COLUMN, __VA_ARGS__)
#define CRTS_rma_row_mcast(...) SWRUN_MCAST(SWRUN_MASKED | SWRUN_ROW, __VA_ARGS__)
#define CRTS_rma_col_mcast(...) SWRUN_MCAST(SWRUN_MASKED | SWRUN_COLUMN, __VA_ARGS__)
#define CRTS_rma_row_imcast(...) SWRUN_IMCAST(SWRUN_MASKED | SWRUN_ROW, __VA_ARGS__)
#define CRTS_rma_col_imcast(...) SWRUN_IMCAST(SWRUN_MASKED | SWRUN_COLUMN, __VA_ARGS__)

#define CRTS_rma_bcast_other(...) SWRUN_BCAST(SWRUN_ARRAY | SWRUN_OTHERS, __VA_ARGS__)
#define CRTS_rma_row_bcast_other(...) SWRUN_BCAST(SWRUN_ROW | SWRUN_OTHERS, __VA_ARGS__)
#define CRTS_rma_col_bcast_other(...) SWRUN_BCAST(SWRUN_COLUMN | SWRUN_OTHERS, __VA_ARGS__)
#define CRTS_rma_ibcast_other(to, from, sent, bytes, got) \
  SWRUN_IBCAST(SWRUN_ARRAY | SWRUN_OTHERS, to, from, bytes, sent, got)
#define CRTS_rma_row_ibcast_other(...) SWRUN_IBCAST(SWRUN_ROW | SWRUN_OTHERS, __VA_ARGS__)
#define CRTS_rma_col_ibcast_other(...) SWRUN_IBCAST(SWRUN_COLUMN | SWRUN_OTHERS, __VA_ARGS__)
#define CRTS_rma_row_mcast_other(...) SWRUN_MCAST(SWRUN_MASKED | SWRUN_ROW | SWRUN_OTHERS, __VA_ARGS__)
#define CRTS_rma_col_mcast_other(...) SWRUN_MCAST(SWRUN_MASKED | SWRUN_COLUMN | SWRUN_OTHERS, __VA_ARGS__)
#define CRTS_rma_row_imcast_other(...) SWRUN_IMCAST(SWRUN_MASKED | SWRUN_ROW | SWRUN_OTHERS, __VA_ARGS__)
#define CRTS_rma_col_imcast_other(...) SWRUN_IMCAST(SWRUN_MASKED | SWRUN_COLUMN | SWRUN_OTHERS, __VA_ARGS__)

/* Every CPE in scope calls these. */
#define CRTS_rma_bcast_coll(...) SWRUN_MCAST(SWRUN_TOGETHER | SWRUN_ARRAY, __VA_ARGS__, 0)
#define CRTS_rma_row_bcast_coll(...) SWRUN_MCAST(SWRUN_TOGETHER | SWRUN_ROW, __VA_ARGS__, 0)
#define CRTS_rma_col_bcast_coll(...) SWRUN_MCAST(SWRUN_TOGETHER | SWRUN_COLUMN, __VA_ARGS__, 0)
#define CRTS_scoll_redurt(from, to, count, type, op, scratch, scratch_count) \
  swrun_reduce((long)(from), (long)(to), count, type, op, (long)(scratch), scratch_count)
#define CRTS_scoll_alltoall(from, to, unit) swrun_alltoall((long)(from), (long)(to), unit, 0, 0)
#define CRTS_scoll_alltoall_inplace(data, unit, scratch, scratch_count) \
  swrun_alltoall(0, (long)(data), unit, (long)(scratch), scratch_count)

enum { OP_add = 1, OP_and, OP_or, OP_xor, OP_eqv, OP_min, OP_max };
enum {
  CRTS_int, CRTS_uint, CRTS_long, CRTS_ulong, CRTS_float, CRTS_double,
  CRTS_intv8, CRTS_uintv8, CRTS_int256, CRTS_uint256, CRTS_floatv4, CRTS_doublev4,
  CRTS_intv16, CRTS_uintv16, CRTS_int512, CRTS_uint512, CRTS_floatv8, CRTS_doublev8
};
enum {
  athread_int, athread_uint, athread_long, athread_ulong, athread_float, athread_double,
  athread_intv8, athread_uintv8, athread_int256, athread_uint256, athread_floatv4, athread_doublev4,
  athread_intv16, athread_uintv16, athread_int512, athread_uint512, athread_floatv8, athread_doublev8
};

#define athread_rma_iput CRTS_rma_iput
#define athread_rma_iget CRTS_rma_iget
#define athread_rma_put CRTS_rma_put
#define athread_rma_get CRTS_rma_get
#define athread_rma_wait_value CRTS_rma_wait_value
#define athread_rma_barrier CRTS_rma_barrier
#define athread_rma_all_barrier CRTS_rma_all_barrier
#define athread_rma_bcast CRTS_rma_bcast
#define athread_rma_row_bcast CRTS_rma_row_bcast
#define athread_rma_col_bcast CRTS_rma_col_bcast
#define athread_rma_ibcast CRTS_rma_ibcast
#define athread_rma_row_ibcast CRTS_rma_row_ibcast
#define athread_rma_col_ibcast CRTS_rma_col_ibcast
#define athread_rma_row_mcast CRTS_rma_row_mcast
#define athread_rma_col_mcast CRTS_rma_col_mcast
#define athread_rma_row_imcast CRTS_rma_row_imcast
#define athread_rma_col_imcast CRTS_rma_col_imcast
#define athread_rma_bcast_coll CRTS_rma_bcast_coll
#define athread_rma_row_bcast_coll CRTS_rma_row_bcast_coll
#define athread_rma_col_bcast_coll CRTS_rma_col_bcast_coll
#define athread_redurt CRTS_scoll_redurt
#define athread_alltoall CRTS_scoll_alltoall
#define athread_alltoall_inplace CRTS_scoll_alltoall_inplace

#endif

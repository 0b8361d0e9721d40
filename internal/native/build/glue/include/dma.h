/* DMA through descriptors. */
#ifndef SWRUN_DMA_H
#define SWRUN_DMA_H

#include <slave.h>

/* Programs for the SW26010 count on this. The quotes pass over a project's own simd.h. */
#if __SWRUN_GENERATION__ == 1 && defined _SIMD_SLAVE
#include "simd.h"
#endif

/* The fields lie as in the SW26010pro's, which programs also build by hand. */
__extension__ typedef unsigned __int128 dma_desc;

#define SWRUN_SET_FIELD(descriptor, from, bits, value)                                        \
  ((void)__extension__({                                                                      \
    __typeof__(&*(descriptor)) swrun_descriptor = (descriptor);                               \
    dma_desc swrun_field = (dma_desc)((1UL << (bits)) - 1) << (from);                         \
    dma_desc swrun_value = (dma_desc)(unsigned long)(value) << (from);                        \
    *swrun_descriptor = (*swrun_descriptor & ~swrun_field) | (swrun_value & swrun_field);     \
  }))

/* An address that is not in LDM becomes an offset beyond it, which the DMA refuses. */
static __inline__ __attribute__((always_inline)) unsigned long swrun_ldm_offset(unsigned long address) {
  return address >> 40 == 0x11 ? 0xfffffc : address & 0x3ffff;
}

#define dma_set_size(descriptor, bytes) SWRUN_SET_FIELD(descriptor, 0, 24, bytes)
#define dma_set_bsize(descriptor, bytes) SWRUN_SET_FIELD(descriptor, 32, 24, bytes)
#define dma_set_op(descriptor, op) SWRUN_SET_FIELD(descriptor, 56, 4, op)
#define dma_set_mode(descriptor, mode) SWRUN_SET_FIELD(descriptor, 60, 4, mode)
#define dma_set_reply(descriptor, reply) SWRUN_SET_FIELD(descriptor, 64, 24, swrun_ldm_offset((unsigned long)(reply)))
#define dma_set_mask(descriptor, mask) SWRUN_SET_FIELD(descriptor, 88, 8, mask)
#define dma_set_stepsize(descriptor, gap) SWRUN_SET_FIELD(descriptor, 96, 32, gap)

#define dma(descriptor, memory, ldm) swrun_issue_dma(descriptor, (long)(memory), (long)(ldm))
#define dma_barrier() swrun_fence()
#define dma_wait(reply, count)                                \
  __extension__({                                             \
    volatile int *swrun_reply = (volatile int *)(reply);      \
    int swrun_count = (count);                                \
    while (*swrun_reply != swrun_count) continue;             \
  })

#endif

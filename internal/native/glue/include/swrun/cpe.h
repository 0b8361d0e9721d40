/* The CPEs' calls on both chips. */
#ifndef SWRUN_CPE_H
#define SWRUN_CPE_H

#if __SWRUN_GENERATION__ == 1
typedef enum { PE_MODE, BCAST_MODE, ROW_MODE, BROW_MODE, RANK_MODE } dma_mode;
#else
typedef enum { PE_MODE, COL_MODE = 2 } dma_mode;
#endif
enum { DMA_PUT, DMA_GET, DMA_PUT_P, DMA_GET_P, DMA_BARRIER = 5, ALL_BARRIER };
enum { ROW_SCOPE, COL_SCOPE, ARRAY_SCOPE, PP_SCOPE };

SWRUN_BEGIN_C

extern __thread_local char _PEN, _ROW, _COL, _CGN;
extern __thread_local int _MYID;

/* Unlike the newer calls, these take the source first, and the gap before the block. */
int athread_get(int mode, const volatile void *memory, volatile void *ldm, int bytes, const volatile void *reply, char mask, int gap, int block);
int athread_put(int mode, const volatile void *ldm, volatile void *memory, int bytes, const volatile void *reply, int gap, int block);
void athread_syn(int scope, int mask);

SWRUN_END_C

#define RTC() swrun_asm_rtc()
#define RPCC(cycles) ((cycles) = RTC())
#define athread_dma_barrier() swrun_fence()
#define updt_addw(amount, word) ((void)swrun_fetch_add(word, amount, 4))
#define updt_subw(amount, word) ((void)swrun_fetch_add(word, -(long)(amount), 4))

#endif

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
int athread_get(int mode, const volatile void *memory, volatile void *ldm, int bytes, const volatile void *reply,
                char mask, int gap, int block);
int athread_put(int mode, const volatile void *ldm, volatile void *memory, int bytes, const volatile void *reply,
                int gap, int block);
void athread_syn(int scope, int mask);

/* Only the compiler knows where a local buffer ends. These are no macros, since programs declare the calls again. */
#ifdef __OPTIMIZE__
int athread_dma_within(int put, int mode, long memory, long ldm, int bytes, long reply, char mask, int gap, int block,
                       unsigned long room);
#define SWRUN_IN_PLACE extern __inline__ __attribute__((__always_inline__, __gnu_inline__, __artificial__))
SWRUN_IN_PLACE int athread_get(int __mode, const volatile void *__memory, volatile void *__buffer, int __bytes,
                               const volatile void *__reply, char __mask, int __gap, int __block) {
  return athread_dma_within(0, __mode, (long)__memory, (long)__buffer, __bytes, (long)__reply, __mask, __gap, __block,
                            __builtin_object_size((const void *)__buffer, 0));
}
SWRUN_IN_PLACE int athread_put(int __mode, const volatile void *__buffer, volatile void *__memory, int __bytes,
                               const volatile void *__reply, int __gap, int __block) {
  return athread_dma_within(1, __mode, (long)__memory, (long)__buffer, __bytes, (long)__reply, 0, __gap, __block,
                            __builtin_object_size((const void *)__buffer, 0));
}
#endif

SWRUN_END_C

/* The SW26010's C takes a call that leaves out the size of a block, which matters only with a gap. */
#ifdef SWRUN_SHORT_CALLS
#define SWRUN_GET(a, b, c, d, e, mask, gap, block, ...) athread_get(a, b, c, d, e, mask, gap, block)
#define SWRUN_PUT(a, b, c, d, e, gap, block, ...) athread_put(a, b, c, d, e, gap, block)
#define athread_get(a, b, c, d, e, mask, ...) SWRUN_GET(a, b, c, d, e, mask, __VA_ARGS__, 0, 0)
#define athread_put(a, b, c, d, e, ...) SWRUN_PUT(a, b, c, d, e, __VA_ARGS__, 0, 0)
#endif

#define RTC() swrun_asm_rtc()
#define RPCC(cycles) ((cycles) = RTC())
#define athread_dma_barrier() swrun_fence()
#define updt_addw(amount, word) ((void)swrun_fetch_add(word, amount, 4))
#define updt_subw(amount, word) ((void)swrun_fetch_add(word, -(long)(amount), 4))

#endif

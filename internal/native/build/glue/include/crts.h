/* The SW26010pro's runtime, for both sides. Most CRTS_ names also have an athread_ form. */
#ifndef SWRUN_CRTS_H
#define SWRUN_CRTS_H

#if __SWRUN_GENERATION__ == 1
#error "the SW26010 has no CRTS; build with sw9gcc for the SW26010pro, or use athread.h and slave.h"
#endif

#include <assert.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>

#include <athread.h>
#include <slave.h>

#ifdef __sw_slave__
#include <swrun_simd/half.h> /* programs name float16 before they include simd.h */
#endif

#define CRTS_MAX_SPE_NUM 64
#define CRTS_MAX_MPE_NUM 6
#define CRTS_MAX_LDM_SIZE 262144

#define CRTS_rank swrun_setting(SWRUN_RANK)
#define CRTS_size swrun_setting(SWRUN_RANKS)
#define CRTS_node_rank swrun_setting(SWRUN_CHIP_RANK)
#define CRTS_node_size swrun_setting(SWRUN_CHIP_RANKS)
#define CRTS_jobid 1L
#define CRTS_pen ((int)swrun_setting(SWRUN_CPES))
#define CRTS_array_tsize CRTS_pen
#define CRTS_MEMB() __atomic_thread_fence(__ATOMIC_RELAXED)

#if defined __sw_host__ && !defined _OPENMP
typedef volatile long crts_rply_t;
#else
typedef volatile int crts_rply_t;
#endif
typedef volatile long athread_rply_t;

SWRUN_BEGIN_C

/* A CPE allocates from its private segment. */
void *libc_aligned_malloc(size_t bytes), libc_aligned_free(void *block);
void *libc_set_aligned_malloc(size_t bytes, int alignment), libc_set_aligned_free(void *block);
void *libc_uncached_malloc(size_t bytes), libc_uncached_free(void *block);
void *libc_uncached_aligned_malloc(size_t bytes), libc_uncached_aligned_free(void *block);

/* 0 is towards zero, 1 down, 2 to the nearest and 3 up. */
void SET_round_mode(int mode);

SWRUN_END_C

#include <swrun/crts_refused.h>
#if !defined __sw_slave__ || defined _OPENMP
#include <swrun/crts_host.h>
#include <swrun/crts_resources.h>
#endif
#if !defined __sw_host__ || defined _OPENMP
#include <swrun/crts_cpe.h>
#include <swrun/crts_dma.h>
#include <swrun/crts_rma.h>
#include <swrun/crts_sync.h>
#endif

#endif

/* A CPE's identity, clock, cache and shared LDM on the SW26010pro. */
#ifndef SWRUN_CRTS_CPE_H
#define SWRUN_CRTS_CPE_H

#define CRTS_tid ((int)_PEN)
#define CRTS_rid ((int)_ROW)
#define CRTS_cid ((int)_COL)
#define CRTS_cgn ((int)_CGN)
#define CRTS_spcn (_ROW / 2 * 4 + _COL / 2)
#define CRTS_spc_tid (CRTS_spcn * 4 + _ROW % 2 * 2 + _COL % 2)
#define athread_tid CRTS_tid
#define athread_rid CRTS_rid
#define athread_cid CRTS_cid
#define athread_cgn CRTS_cgn
#define CRTS_smng_get_tid() CRTS_tid
#define CRTS_smng_get_rid() CRTS_rid
#define CRTS_smng_get_cid() CRTS_cid
#define CRTS_smng_get_cgn() CRTS_cgn
#define CRTS_smng_get_spc_tid() CRTS_spc_tid
#define CRTS_smng_get_spcn() CRTS_spcn
#define CRTS_row_size (CRTS_pen - 8 * _ROW < 8 ? CRTS_pen - 8 * _ROW : 8)
#define CRTS_col_size ((CRTS_pen - _COL + 7) / 8)
#define athread_get_tid() CRTS_tid
#define athread_get_rid() CRTS_rid
#define athread_get_cid() CRTS_cid
#define athread_get_cgn() CRTS_cgn

#define CRTS_stime_cycle() swrun_asm_rtc()
#define athread_stime_cycle CRTS_stime_cycle

#define CRTS_pldm_malloc ldm_malloc
#define CRTS_pldm_malloc_max ldm_malloc_max
#define CRTS_pldm_free ldm_free
#define CRTS_pldm_free_all ldm_free_all
#define CRTS_pldm_get_free_size get_allocatable_size
#define CRTS_pldm_get_free_addr get_allocatable_addr
#define CRTS_get_free_addr get_allocatable_addr

#define CRTS_scache_get_size get_slave_cache_size
#define CRTS_scache_evict evict_slave_cache_cont
#define CRTS_scache_flush_all flush_slave_cache

/* The manuals give these no numbers, so they are those of bsub's options. */
enum { CACHE_0KB, CACHE_32KB = 32, CACHE_128KB = 128 };
enum { LDMS_SINGLE, LDMS_DOUBLE, LDMS_QUAD, LDMS_ALL_CLUSTER = 4, LDMS_ALL_ROW };
enum { LDMS_0KB, LDMS_4KB = 4, LDMS_8KB = 8, LDMS_16KB = 16, LDMS_32KB = 32, LDMS_64KB = 64, LDMS_128KB = 128 };

#define sqrth(x) ((float16)__builtin_sqrtf(x))

SWRUN_BEGIN_C

/* The sizes are in KB. */
extern __thread_local int _cache_size, _ldm_share_mode, _ldm_share_size;

void flush_slave_cache(void), evict_slave_cache_cont(const volatile void *first, const volatile void *last);
long get_slave_cache_size(void), get_slave_ldmshare_size(void);
int set_cache_size(int size), set_ldm_mode_size(int mode, int size);
void set_ptr_uncached(void **pointer), set_ptr_cached(void **pointer);
void sw_slave_write_hint(const volatile void *line);
void sw_slave_private_section0(const volatile void *first, const volatile void *last);
void sw_slave_private_section1(const volatile void *first, const volatile void *last);
void sw_slave_private_section2(const volatile void *first, const volatile void *last);
void sw_slave_private_section3(const volatile void *first, const volatile void *last);

SWRUN_END_C

enum { MEM_TO_LDM, LDM_TO_MEM };

#define CRTS_memcpy_sldm(to, from, bytes, direction) \
  swrun_shared_dma((long)(to), (long)(from), bytes, (direction) == LDM_TO_MEM)
#define CRTS_sldm_get(to, from, bytes) swrun_shared_copy((long)(to), (long)(from), bytes)
#define athread_memcpy_sldm CRTS_memcpy_sldm
#define athread_sldm_get CRTS_sldm_get

#endif

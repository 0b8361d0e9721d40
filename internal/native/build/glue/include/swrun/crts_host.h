/* The MPE's calls that only the SW26010pro has. */
#ifndef SWRUN_CRTS_HOST_H
#define SWRUN_CRTS_HOST_H

SWRUN_BEGIN_C

int CRTS_init(void), athread_init_cgs(void), athread_join_cgs(void);
int __real_athread_spawn_cgs(void *function, void *argument, int flush);

void *libc_aligned_malloc(size_t bytes), libc_aligned_free(void *block);
void *libc_uncached_malloc(size_t bytes), libc_uncached_free(void *block);
void *_sw_xmalloc(size_t bytes), _sw_xfree(void *block);
unsigned long get_cycles(void);

SWRUN_END_C

#define athread_spawn_noflush(f, argument) SWRUN_SPAWN(f, argument, 1, 0, SWRUN_KEEP_CACHE)
#define athread_spawn_cgs(f, argument) SWRUN_SPAWN(f, argument, 0, 0, 0)
#define athread_spawn_cgs_noflush(f, argument) SWRUN_SPAWN(f, argument, 0, 0, SWRUN_KEEP_CACHE)
#define athread_spawn_cgmask(groups, f, argument) SWRUN_SPAWN(f, argument, groups, 0, 0)
#define athread_spawn_cgmask_noflush(groups, f, argument) SWRUN_SPAWN(f, argument, groups, 0, SWRUN_KEEP_CACHE)
#define athread_init_cgmask(...) athread_init_cgs()
#define athread_join_cgmask(...) athread_join_cgs()
#define athread_init_all athread_init_cgs
#define athread_spawn_all athread_spawn_cgs
#define athread_spawn_all_noflush athread_spawn_cgs_noflush
#define athread_join_all athread_join_cgs

#define CRTS_athread_spawn athread_spawn
#define CRTS_athread_spawn_noflush athread_spawn_noflush
#define CRTS_athread_join athread_join
#define CRTS_athread_halt athread_halt

#define CRTS_sync_master_array() swrun_meet_cpes(0, 0)
#define CRTS_sync_master_spe(cpe) swrun_meet_cpes(1, cpe)
#define CRTS_sync_node() ((void)0) /* a process has one MPE */
#define athread_sync_master_array CRTS_sync_master_array
#define athread_sync_master_spe CRTS_sync_master_spe
#define athread_sync_node CRTS_sync_node

#define CRTS_time_cycle() swrun_asm_rtc()
#define athread_time_cycle CRTS_time_cycle
#define current_array_id() ((int)swrun_asm_rcid())
#define cross_malloc _sw_xmalloc
#define cross_free _sw_xfree

#define athread_get_cache_size() swrun_setting(SWRUN_CACHE_BYTES)
#define athread_get_ldm_share_size() swrun_setting(SWRUN_SHARED_BYTES)
#define athread_get_ldm_share_mode() swrun_setting(SWRUN_SHARED_MODE)
#define athread_get_share_size() swrun_setting(SWRUN_MEMORY_BYTES)
#define athread_get_cross_size() swrun_setting(SWRUN_CROSS_BYTES)

#endif

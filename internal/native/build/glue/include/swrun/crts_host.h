/* The MPE's calls that only the SW26010pro has. */
#ifndef SWRUN_CRTS_HOST_H
#define SWRUN_CRTS_HOST_H

SWRUN_BEGIN_C

int CRTS_init(void), athread_init_cgs(void), athread_join_cgs(void);
int __real_athread_spawn_cgs(void *function, void *argument, int flush);

void *_sw_xmalloc(size_t bytes), _sw_xfree(void *block);
unsigned long get_cycles(void);
int SET_TO_SWCG(int group);

long CRTS_task_fetch(const char *file, long tasks, long block);
int CRTS_task_quit(void);

SWRUN_END_C

#define athread_spawn_noflush(f, argument) SWRUN_SPAWN(f, argument, 1, 0, SWRUN_KEEP_CACHE)
#define athread_spawn_cgs(f, argument) SWRUN_SPAWN(f, argument, 0, 0, 0)
#define athread_spawn_cgs_noflush(f, argument) SWRUN_SPAWN(f, argument, 0, 0, SWRUN_KEEP_CACHE)
#define athread_spawn_cgmask(groups, f, argument) SWRUN_SPAWN(f, argument, groups, 0, SWRUN_BY_MASK)
#define athread_spawn_cgmask_noflush(groups, f, argument) \
  SWRUN_SPAWN(f, argument, groups, 0, SWRUN_BY_MASK | SWRUN_KEEP_CACHE)
#define athread_init_cgmask(...) athread_init_cgs()
#define athread_join_cgmask(groups) swrun_join_groups(groups)
#define athread_init_all athread_init_cgs
#define athread_spawn_all athread_spawn_cgs
#define athread_spawn_all_noflush athread_spawn_cgs_noflush
#define athread_join_all athread_join_cgs

#define CRTS_athread_spawn athread_spawn
#define CRTS_athread_spawn_noflush athread_spawn_noflush
#define CRTS_athread_join athread_join
#define CRTS_athread_halt athread_halt
#define CRTS_athread_create athread_create
#define CRTS_athread_wait athread_wait
#define CRTS_athread_end athread_end
#define CRTS_athread_get_max_threads athread_get_max_threads

#define CRTS_mutex_lock(word) swrun_word_lock(word, SWRUN_LOCK)
#define CRTS_mutex_trylock(word) swrun_word_lock(word, SWRUN_TRY_LOCK)
#define CRTS_mutex_unlock(word) swrun_word_lock(word, SWRUN_UNLOCK)
#define CRTS_mutex_lock_node() swrun_chip_lock(SWRUN_AMONG_MPES, SWRUN_LOCK)
#define CRTS_mutex_trylock_node() swrun_chip_lock(SWRUN_AMONG_MPES, SWRUN_TRY_LOCK)
#define CRTS_mutex_unlock_node() swrun_chip_lock(SWRUN_AMONG_MPES, SWRUN_UNLOCK)
#define athread_mutex_lock CRTS_mutex_lock
#define athread_mutex_trylock CRTS_mutex_trylock
#define athread_mutex_unlock CRTS_mutex_unlock
#define athread_mutex_lock_node CRTS_mutex_lock_node
#define athread_mutex_trylock_node CRTS_mutex_trylock_node
#define athread_mutex_unlock_node CRTS_mutex_unlock_node
#define athread_mutex_lock_node_all() swrun_chip_lock(SWRUN_AMONG_ALL, SWRUN_LOCK)
#define athread_mutex_unlock_node_all() swrun_chip_lock(SWRUN_AMONG_ALL, SWRUN_UNLOCK)

/* Only CRTS_ssig_host, which is refused, would run the handler. */
#define CRTS_sig_user_init(handler) ((void)(handler))

#define CRTS_sync_master_array() swrun_meet_cpes(0, 0)
#define CRTS_sync_master_spe(cpe) swrun_meet_cpes(1, cpe)
#define CRTS_sync_node() swrun_meet_mpes()
#define athread_sync_master_array CRTS_sync_master_array
#define athread_sync_master_spe CRTS_sync_master_spe
#define athread_sync_node CRTS_sync_node

#define CRTS_time_cycle() swrun_asm_rtc()
#define athread_time_cycle CRTS_time_cycle
#define current_array_id() ((int)swrun_asm_rcid())
#define athread_get_arrayid current_array_id
#define cross_malloc _sw_xmalloc
#define cross_free _sw_xfree

#define athread_get_cache_size() swrun_setting(SWRUN_CACHE_BYTES)
#define athread_get_ldm_share_size() swrun_setting(SWRUN_SHARED_BYTES)
#define athread_get_ldm_share_mode() swrun_setting(SWRUN_SHARED_MODE)
#define athread_get_share_size() swrun_setting(SWRUN_MEMORY_BYTES)
#define athread_get_cross_size() swrun_setting(SWRUN_CROSS_BYTES)

#endif

/* Barriers, locks and atomics on the SW26010pro. None flushes the cache or waits for a transfer. */
#ifndef SWRUN_CRTS_SYNC_H
#define SWRUN_CRTS_SYNC_H

#define CRTS_ssync_array() swrun_sync(8, 8)
#define CRTS_ssync_row() swrun_sync(1, 8)
#define CRTS_ssync_col() swrun_sync(8, 1)
#define CRTS_ssync_col_left CRTS_ssync_col
#define CRTS_ssync_col_right CRTS_ssync_col
#define CRTS_ssync_2spe() swrun_sync(1, 2)
#define CRTS_ssync_4spe() swrun_sync(1, 4)
#define CRTS_ssync_8spe() swrun_sync(1, 8)
#define CRTS_ssync_16spe() swrun_sync(2, 8)
#define CRTS_ssync_32spe() swrun_sync(4, 8)
#define CRTS_ssync_1spc() swrun_sync(2, 2)
#define CRTS_ssync_2spc() swrun_sync(2, 4)
#define CRTS_ssync_4spc() swrun_sync(2, 8)
#define CRTS_ssync_8spc() swrun_sync(4, 8)
#define CRTS_ssync_sldm() swrun_sync(0, 0)
#define CRTS_ssync_peer(cpe) swrun_asm_synp(cpe)
#define CRTS_ssync_node() swrun_sync_node()
#define CRTS_ssync_master_array() swrun_meet_mpe(0)
#define CRTS_ssync_master_spe() swrun_meet_mpe(1)

#define athread_ssync_array CRTS_ssync_array
#define athread_ssync_row CRTS_ssync_row
#define athread_ssync_col CRTS_ssync_col
#define athread_ssync_2spe CRTS_ssync_2spe
#define athread_ssync_4spe CRTS_ssync_4spe
#define athread_ssync_8spe CRTS_ssync_8spe
#define athread_ssync_16spe CRTS_ssync_16spe
#define athread_ssync_32spe CRTS_ssync_32spe
#define athread_ssync_1spc CRTS_ssync_1spc
#define athread_ssync_2spc CRTS_ssync_2spc
#define athread_ssync_4spc CRTS_ssync_4spc
#define athread_ssync_8spc CRTS_ssync_8spc
#define athread_ssync_sldm CRTS_ssync_sldm
#define athread_ssync_peer CRTS_ssync_peer
#define athread_ssync_node CRTS_ssync_node
#define athread_ssync_master_array CRTS_ssync_master_array
#define athread_ssync_master_spe CRTS_ssync_master_spe

#define CRTS_smutex_lock_array() swrun_mutex(8, 8, 1)
#define CRTS_smutex_unlock_array() swrun_mutex(8, 8, 0)
#define CRTS_smutex_lock_row() swrun_mutex(1, 8, 1)
#define CRTS_smutex_unlock_row() swrun_mutex(1, 8, 0)
#define CRTS_smutex_lock_col() swrun_mutex(8, 1, 1)
#define CRTS_smutex_unlock_col() swrun_mutex(8, 1, 0)
#define CRTS_smutex_lock_node() swrun_chip_lock(SWRUN_AMONG_CPES, SWRUN_LOCK)
#define CRTS_smutex_unlock_node() swrun_chip_lock(SWRUN_AMONG_CPES, SWRUN_UNLOCK)
#define CRTS_smutex_lock_2spe() swrun_mutex(1, 2, 1)
#define CRTS_smutex_unlock_2spe() swrun_mutex(1, 2, 0)
#define CRTS_smutex_lock_1spc() swrun_mutex(2, 2, 1)
#define CRTS_smutex_unlock_1spc() swrun_mutex(2, 2, 0)
#define CRTS_smutex_lock_2spc() swrun_mutex(2, 4, 1)
#define CRTS_smutex_unlock_2spc() swrun_mutex(2, 4, 0)
#define CRTS_smutex_lock_16spe() swrun_mutex(2, 8, 1)
#define CRTS_smutex_unlock_16spe() swrun_mutex(2, 8, 0)
#define CRTS_smutex_lock_32spe() swrun_mutex(4, 8, 1)
#define CRTS_smutex_unlock_32spe() swrun_mutex(4, 8, 0)
#define CRTS_smutex_lock_8spe CRTS_smutex_lock_row
#define CRTS_smutex_unlock_8spe CRTS_smutex_unlock_row
#define CRTS_smutex_lock_4spc CRTS_smutex_lock_16spe
#define CRTS_smutex_unlock_4spc CRTS_smutex_unlock_16spe
#define CRTS_smutex_lock_8spc CRTS_smutex_lock_32spe
#define CRTS_smutex_unlock_8spc CRTS_smutex_unlock_32spe
#define athread_smutex_lock_node_all() swrun_chip_lock(SWRUN_AMONG_ALL, SWRUN_LOCK)
#define athread_smutex_unlock_node_all() swrun_chip_lock(SWRUN_AMONG_ALL, SWRUN_UNLOCK)

SWRUN_BEGIN_C
int athread_ssync(int scope, int mask);
SWRUN_END_C

#define athread_lock(word) swrun_word_lock(word, SWRUN_LOCK)
#define athread_unlock(word) swrun_word_lock(word, SWRUN_UNLOCK)
#define atomic_inc1_w(word) ((int)swrun_fetch_add(word, 1, 4))
#define atomic_inc1_l(word) swrun_fetch_add(word, 1, 8)
#define _crts_faa_long atomic_inc1_l

#endif

/* The few calls that the Athread and CRTS headers, and inline assembly, come down to. */
#ifndef SWRUN_CALLS_H
#define SWRUN_CALLS_H

#ifdef __cplusplus
extern "C" {
#endif

enum swrun_spawn_flag {
  SWRUN_KEEP_CACHE = 1,
  SWRUN_LOW_LATENCY = 2,
  SWRUN_ONE_CPE = 4,
  SWRUN_BY_MASK = 8,
  SWRUN_NO_ARGUMENT = 16
};

/* Groups is 0 for all and 1 for the caller's own, or with SWRUN_BY_MASK has a bit for each of the chip's.
   Cpes has a bit for each CPE, and 0 means all. */
int swrun_spawn(void *function, void *argument, unsigned long groups, unsigned long cpes, int flags);
int swrun_join_groups(unsigned long groups);
int swrun_enter_fast(int flags), swrun_leave(void);
int swrun_meet_mpes(void);
void swrun_meet_cpes(int alone, long cpe);
void *swrun_ldm_of(const volatile void *variable, long cpe, long group);

enum swrun_transfer_flag {
  SWRUN_GET = 0,
  SWRUN_PUT = 1,
  SWRUN_BLOCKS = 2,
  SWRUN_TOGETHER = 4,
  SWRUN_OTHERS = 8,
  SWRUN_ARRAY = 16,
  SWRUN_ROW = 32,
  SWRUN_COLUMN = 64,
  SWRUN_MASKED = 128
};

/* Room is the bytes from ldm to the end of its variable, as far as the compiler knows. */
int swrun_dma(int flags, long ldm, long memory, long bytes, long block, long gap, long reply, unsigned long room);
int swrun_dma_fields(int mode, int op, long memory, long ldm, long bytes, long reply, int mask, long gap, long block);
int swrun_rma(int flags, long local, long local_reply, long bytes, long whom, long remote, long remote_reply);
int swrun_wait(long reply, int count);
int swrun_fence(void);
int swrun_reduce(long from, long to, long count, long type, long operation, long scratch, long scratch_count);
int swrun_alltoall(long from, long to, long unit, long scratch, long scratch_count);
int swrun_shared_dma(long to, long from, long bytes, int to_memory);
int swrun_shared_copy(long to, long from, long bytes);

/* These act on aligned blocks of CPEs. No rows means those that share LDM. */
void swrun_sync(int rows, int columns);
int swrun_mutex(int rows, int columns, int take);
void swrun_sync_node(void);
void swrun_meet_mpe(int alone);

enum swrun_lock_action { SWRUN_UNLOCK, SWRUN_LOCK, SWRUN_TRY_LOCK };
enum swrun_chip_lock { SWRUN_AMONG_MPES, SWRUN_AMONG_CPES, SWRUN_AMONG_ALL };
int swrun_chip_lock(int which, int action);
int swrun_word_lock(const volatile void *word, int action);
long swrun_fetch_add(const volatile void *word, long amount, int bytes);

enum swrun_setting {
  SWRUN_RANK,
  SWRUN_RANKS,
  SWRUN_CPES,
  SWRUN_THREADS,
  SWRUN_CACHE_BYTES,
  SWRUN_SHARED_BYTES,
  SWRUN_SHARED_MODE,
  SWRUN_MEMORY_BYTES,
  SWRUN_CROSS_BYTES,
  SWRUN_PRIVATE_BYTES,
  SWRUN_CHIP_RANK,
  SWRUN_CHIP_RANKS,
  SWRUN_GROUPS,
  SWRUN_FIRST_GROUP
};
long swrun_setting(int which);

/* It ends the run. */
unsigned long swrun_refuse(const char *call, const char *reason);

unsigned long swrun_asm_rtc(void), swrun_asm_rcid(void), swrun_asm_rcsr(unsigned long number);
void swrun_asm_synr(unsigned long mask), swrun_asm_sync(unsigned long mask), swrun_asm_synp(unsigned long peer);
/* A register has 32 bytes. */
void swrun_asm_putr(const void *value, unsigned long column), swrun_asm_putc(const void *value, unsigned long row);
void swrun_asm_getr(void *value), swrun_asm_getc(void *value);
void swrun_asm_dma(const void *descriptor, unsigned long memory, unsigned long ldm);
void swrun_asm_rma(const void *descriptor, unsigned long remote, unsigned long local);
void swrun_issue_dma(unsigned __int128 descriptor, long memory, long ldm);

#ifdef __cplusplus
}
#endif

#endif

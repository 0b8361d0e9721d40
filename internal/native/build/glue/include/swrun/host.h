/* The MPE's calls on both chips. */
#ifndef SWRUN_HOST_H
#define SWRUN_HOST_H

SWRUN_BEGIN_C

int athread_init(void), athread_join(void), athread_halt(void);
unsigned long athread_idle(void);
int athread_set_num_threads(int cpes);
int athread_wait(int id), athread_end(int id), athread_join_group(unsigned long cpes);

/* A file that an MPI wrapper compiles may be meant for either chip, so there the flag is optional. */
#if __SWRUN_GENERATION__ == 1
int __real_athread_spawn(void *function, void *argument);
#elif defined __cplusplus
int __real_athread_spawn(void *function, void *argument, int flush = 1);
#elif __STDC_VERSION__ > 201710L
int __real_athread_spawn(void *function, void *argument, int flush);
#else
int __real_athread_spawn();
#endif

SWRUN_END_C

/* As the vendor's do, the SW26010pro's macros add no prefix in C++, and cast the argument bare. */
#if __SWRUN_GENERATION__ != 1 && defined __cplusplus
#define SWRUN_SPAWN(f, argument, groups, cpes, flags) swrun_spawn((void *)f, (void *)argument, groups, cpes, flags)
#elif __SWRUN_GENERATION__ != 1
#define SWRUN_SPAWN(f, argument, groups, cpes, flags) \
  swrun_spawn((void *)slave_##f, (void *)argument, groups, cpes, flags)
#else
#define SWRUN_SPAWN(f, argument, groups, cpes, flags) \
  swrun_spawn((void *)slave_##f, (void *)(argument), groups, cpes, flags)
#endif

#define athread_spawn(f, argument) SWRUN_SPAWN(f, argument, 1, 0, 0)
#define athread_spawn_group(cpes, f, argument) SWRUN_SPAWN(f, argument, 1, cpes, 0)
#define athread_create(id, f, argument) SWRUN_SPAWN(f, argument, 1, id, SWRUN_ONE_CPE)

/* Between enter and leave the CPEs stay resident, and a spawn goes through their mailboxes. */
#define SWRUN_FAST (SWRUN_LOW_LATENCY | SWRUN_KEEP_CACHE)
#define SWRUN_FAST_GROUPS (__SWRUN_GENERATION__ == 1)
#define athread_enter64() swrun_enter_fast(SWRUN_NO_ARGUMENT)
#define athread_spawn64(...) SWRUN_SPAWN64(__VA_ARGS__, 0, 0)
#define SWRUN_SPAWN64(f, argument, ...) SWRUN_SPAWN(f, argument, SWRUN_FAST_GROUPS, 0, SWRUN_FAST | SWRUN_NO_ARGUMENT)
#define athread_join64() athread_join()
#define athread_leave64() swrun_leave()
#define athread_enter64_arg() swrun_enter_fast(0)
#define athread_spawn64_arg(f, argument) SWRUN_SPAWN(f, argument, SWRUN_FAST_GROUPS, 0, SWRUN_FAST)
#define athread_join64_arg athread_join64
#define athread_leave64_arg athread_leave64

#define IO_addr(variable, cpe, group) ((__typeof__(&(variable)))swrun_ldm_of(&(variable), cpe, group))
#define h2ldm(variable, cpe, group) (*IO_addr(variable, cpe, group))

#endif

/* The vendor's storage qualifiers. As attributes of our plugin, they may stand
   anywhere among a declaration's specifiers. */
#ifndef SWRUN_STORAGE_H
#define SWRUN_STORAGE_H

#define __thread_local __attribute__((swrun_place("ldm")))
#define __thread_local_fix __thread_local
#define __ldm __thread_local
#define __ldm_fix __thread_local
#define __thread_kernel(...) __attribute__((swrun_place("kernel " #__VA_ARGS__)))
#define __ldm_kernel(...) __thread_kernel(__VA_ARGS__)
#define __thread_local_share __attribute__((swrun_place("shared")))
#define __uncached __attribute__((swrun_place("uncached")))
#define __atomic __uncached
#define __cross __attribute__((swrun_place("cross")))

#endif

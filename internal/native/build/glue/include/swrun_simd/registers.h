/* Register communication between the CPEs of the SW26010. A message is 256 bits. */
#define SWRUN_SEND(put, v, to) __extension__({ __asm__ __volatile__(put " %0, %1" : : "r"(v), "r"(to)); })
#define SWRUN_RECEIVE(get, v)                                  \
  __extension__({                                              \
    __typeof__(+(v)) swrun_message;                            \
    __asm__ __volatile__(get " %0" : "=r"(swrun_message));     \
    swrun_message;                                             \
  })

#define simd_putr(v, column) SWRUN_SEND("putr", v, column)
#define simd_putc(v, row) SWRUN_SEND("putc", v, row)
#define simd_getr(v) SWRUN_RECEIVE("getr", v)
#define simd_getc(v) SWRUN_RECEIVE("getc", v)

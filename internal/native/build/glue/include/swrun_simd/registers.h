/* Register communication between the CPEs of the SW26010. A message is 256 bits. */
#include <swrun_calls.h>

#define SWRUN_MESSAGE(v) union { long words[4]; __typeof__(+(v)) value; } swrun_message = {{0}}
#define SWRUN_SEND(put, v, to) __extension__({ SWRUN_MESSAGE(v); swrun_message.value = (v); put(&swrun_message, to); })
#define SWRUN_RECEIVE(get, v) __extension__({ SWRUN_MESSAGE(v); get(&swrun_message); swrun_message.value; })

#define simd_putr(v, column) SWRUN_SEND(swrun_asm_putr, v, column)
#define simd_putc(v, row) SWRUN_SEND(swrun_asm_putc, v, row)
#define simd_getr(v) SWRUN_RECEIVE(swrun_asm_getr, v)
#define simd_getc(v) SWRUN_RECEIVE(swrun_asm_getc, v)

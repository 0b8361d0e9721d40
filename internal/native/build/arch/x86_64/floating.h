// What the glue asks of the floating-point unit.
static inline int has_multiply_add(void) {
  __builtin_cpu_init();
  return __builtin_cpu_supports("fma");
}

static inline void flush_denormals(void) { __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x8040); }

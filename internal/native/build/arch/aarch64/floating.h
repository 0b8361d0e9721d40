// What the glue asks of the floating-point unit.
static inline int has_multiply_add(void) { return 1; }

static inline void flush_denormals(void) { __builtin_aarch64_set_fpcr(__builtin_aarch64_get_fpcr() | 1 << 24); }

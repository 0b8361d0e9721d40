// With -mftz the MPE takes denormals for zero. The loader keeps that from the CPEs.
__attribute__((constructor(101))) void swrun_flush_denormals(void) {
#ifdef __x86_64__
  __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x8040);
#else
  __builtin_aarch64_set_fpcr(__builtin_aarch64_get_fpcr() | 1 << 24);
#endif
}

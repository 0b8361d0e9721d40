// With -mftz the MPE takes denormals for zero. The loader keeps that from the CPEs.
#include "floating.h"

__attribute__((constructor(101))) void swrun_flush_denormals(void) { flush_denormals(); }

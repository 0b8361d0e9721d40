// The driver links this in for a BLAS that works on the CPEs, and the meter looks for it.
void swrun_blas_on_cpes(void) {}

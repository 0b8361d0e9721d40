// OpenMP's clock, which like all others reads simulated time.
#include "call.h"

double omp_get_wtick(void) { return 1e-9; }
double omp_get_wtime(void) { return swrun_call("clock") / 1e9; }

double omp_get_wtick_(void) __attribute__((alias("omp_get_wtick")));
double omp_get_wtime_(void) __attribute__((alias("omp_get_wtime")));

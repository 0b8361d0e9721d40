/* The CPEs' side of cores.c. */
#include <crts.h>
#include <simd.h>

#include "bench.h"
#include "branches.h"

static unsigned long now(void) { return CRTS_stime_cycle(); }

void on_cpe(const struct job *job) {
  if (CRTS_tid != 0) return;
  volatile double real = 1.0000001;
  doublev8 x = simd_vcpyfd(real), y = simd_vcpyfd(real);
  double cycles;
  switch (job->which) {
  case BRANCH: cycles = time_branch(now); break;
  case MISPREDICT: cycles = time_mispredict(now); break;
  case VECTOR_DIV: TIME(cycles, now, 4096, x = simd_vdivd(y, x)); break;
  default: TIME(cycles, now, 4096, x = simd_vsqrtd(x));
  }
  real = simd_reduc_plusd(x);
  results[0] = cycles;
}

void triad(const struct job *job) {
  long vectors = job->pitch / sizeof(doublev8);
  doublev8 *a = (doublev8 *)job->memory + CRTS_tid * vectors, *b = a + CPES * vectors, *c = b + CPES * vectors;
  for (long i = 0; i < vectors; i++) a[i] = simd_vmad(simd_vcpyfd(3), c[i], b[i]);
}

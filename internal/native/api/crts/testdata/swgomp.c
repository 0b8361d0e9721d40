/* SWGOMP's style: one file, with CPE code of its own under __sw_slave__. */
#include <omnicopy.h>

#ifdef __sw_slave__
#include <slave.h>
static __ldm double tile[8];

void fill(double *out, int i) {
  for (int j = 0; j < 8; j++) tile[j] = _MYID;
  CRTS_dma_put(out + 8 * i, tile, sizeof tile);
}
#else
void fill(double *out, int i) {
  for (int j = 0; j < 8; j++) out[8 * i + j] = i;
}
#endif
#pragma omp declare target(fill)

void in_fortran_(void);

int main(void) {
  static double out[8 * 64];
  double sum = 0;
  swgomp_set_slave_wait_signal(10);
#pragma omp target parallel for
  for (int i = 0; i < 64; i++) fill(out, i);
  for (int i = 0; i < 8 * 64; i++) sum += out[i];
  in_fortran_();
  return sum != 8 * 2016 || cal_locked_printf("%s\n", "ok") != 3;
}

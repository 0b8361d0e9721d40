/* Passes vectors along a row and down a column of the SW26010. */
#include <simd.h>
#include <slave.h>

void check(void) {
  int id = athread_get_id(-1), count = 0;
  doublev4 v = simd_set_doublev4(1, 2, 3, 4);
  if (id == 0)
    simd_putr(v * 2, 8);
  else if (id < 8)
    v = simd_getr(v);
  if (id == 7) {
    simd_putc(v + 1, 7);
    simd_putc(42, 7);
  } else if (id == 63) {
    v = simd_getc(v);
    count = simd_getc(count);
    simd_print_doublev4(v + count);
  }
}

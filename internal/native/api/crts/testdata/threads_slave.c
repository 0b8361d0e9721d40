#include <slave.h>

/* A unit is half a millisecond. */
void work(long *units) {
  if (_PEN) return;
  asm volatile("mov %0, $1; 1: subl $1, 1, $1; bgt $1, 1b" : : "r"(units[0] * 1450000 / 2));
  units[1] = _CGN;
}

#include <slave.h>

#include "instructions.h"

#if __SWRUN_GENERATION__ == 1
/* The first of each row loads and broadcasts, and a message of floats is one of doubles. */
static void chip_only(void) {
  double values[4] __attribute__((aligned(32))) = {_MYID + 1, 2, 3, 4};
  doublev4 whole, one;
  floatv4 narrow = {1, 2, 3, 4};
  if (_MYID % 8 == 0) {
    __asm__ volatile("vldr %0, 0(%2)\n ldder %1, 8(%2)" : "=r"(whole), "=r"(one) : "r"(values) : "memory");
    simd_putr(narrow, 8);
    __asm__ volatile("br .Lsend%=; putr $31, 8; .Lsend%=: putr %r0, %c1" : : "r"(values), "i"(8));
    return;
  }
  doublev4 wide;
  __asm__ volatile("getr %0; getr %1; getr %2" : "=r"(whole), "=r"(one), "=r"(wide));
  if (whole[0] != _MYID / 8 * 8 + 1 || whole[3] != 4 || one[3] != 2 || wide[2] != 3) puts("wrong: broadcasts");
  double *address;
  __asm__ volatile("br .Lsend%=; getr $31; .Lsend%=: getr %0" : "=r"(address));
  if (*address != _MYID + 1) puts("wrong: an LDM address from another CPE");
}
#else
/* Two rows of a product, with the second step stored. */
static void chip_only(void) {
  double a[2][8] __attribute__((aligned(64))) = {{1, 2}, {3, 4}}, c[2][8] __attribute__((aligned(64)));
  double b[2][8] __attribute__((aligned(64))) = {{5, 6}, {7, 8}};
  __asm__ volatile("ldi $1, 1; wcsr $1, 0x92; wcsr %2, 0x90; ldi $1, 64; wcsr $1, 0x91\n"
                   "vldd $32, 0(%0); vldd $33, 64(%0); vldd $34, 0(%1); vldd $35, 64(%1)\n"
                   "vlenma $32, $34, $63, $36; vlenma $33, $34, $63, $37\n"
                   "vlenmas $32, $35, $36, $36; vlenmas $33, $35, $37, $37"
                   : : "r"(a), "r"(b), "r"(c) : "memory");
  if (c[0][0] != -19 || c[0][1] != -22 || c[1][0] != -43 || c[1][1] != -50) puts("wrong: vlenma");
}
#endif

__thread_local long in_ldm[2];
long read_ldm(void);

void on_cpe(void *unused) {
  in_ldm[1] = _MYID;
  if (read_ldm() != _MYID) puts("wrong: a variable in LDM");
  chip_only();
  if (_MYID == 0) check_all("CPE");
}

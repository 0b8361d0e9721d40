/* One block of a matrix product, in intrinsics or in assembly. */
#include <simd.h>
#include <slave.h>

enum { DEPTH = 128, ROUNDS = 1500 };
extern long which;
__thread_local double a[DEPTH][4], b[DEPTH][8] __attribute__((aligned(32))), c[4][8] __attribute__((aligned(32)));

static __attribute__((noinline)) void in_intrinsics(void) {
  doublev4 sums[4][2];
  for (int i = 0; i < 8; i++) simd_load(sums[i / 2][i % 2], &c[0][0] + 4 * i);
  for (int k = 0; k < DEPTH; k++) {
    doublev4 left, right, factor;
    simd_load(left, b[k]);
    simd_load(right, b[k] + 4);
    for (int i = 0; i < 4; i++) {
      simd_loade(factor, &a[k][i]);
      sums[i][0] = simd_vmad(factor, left, sums[i][0]);
      sums[i][1] = simd_vmad(factor, right, sums[i][1]);
    }
  }
  for (int i = 0; i < 8; i++) simd_store(sums[i / 2][i % 2], &c[0][0] + 4 * i);
}

#define SUMS(move) move " $10, 0(%3);" move " $11, 32(%3);" move " $12, 64(%3);" move " $13, 96(%3);" \
                   move " $14, 128(%3);" move " $15, 160(%3);" move " $16, 192(%3);" move " $17, 224(%3)\n"
#define ROW(i, left, right) "ldde $3, 8*" #i "(%0); vmad $3, $1," left "," left "; vmad $3, $2," right "," right "\n"

static __attribute__((noinline)) void in_assembly(void) {
  double *factors = a[0], *rows = b[0];
  long trips = DEPTH;
  asm volatile(SUMS("vldd") "1: vldd $1, 0(%1); vldd $2, 32(%1)\n"
               ROW(0, "$10", "$11") ROW(1, "$12", "$13") ROW(2, "$14", "$15") ROW(3, "$16", "$17")
               "addl %0, 32, %0; addl %1, 64, %1; subl %2, 1, %2; bne %2, 1b\n" SUMS("vstd")
               : "+r"(factors), "+r"(rows), "+r"(trips) : "r"(c) : "memory");
}

void on_cpes(void *unused) {
  for (int i = 0; i < 8 * DEPTH; i++) b[i / 8][i % 8] = i % 7, a[i / 8][i % 4] = i % 5;
  for (int round = 0; round < ROUNDS; round++) which ? in_assembly() : in_intrinsics();
  if (_MYID == 0) printf("%g %g\n", c[0][0], c[3][7]);
}

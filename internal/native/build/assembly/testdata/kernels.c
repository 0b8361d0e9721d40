#include <simd.h>
#include <slave.h>

enum { TRIPS = 10000 };
extern long which, shared[8];
void waiting(double *, long), overlapped(double *, long), chained(long), store(long *), misaligned(double *);
__thread_local double data[16] __attribute__((aligned(32)));

#define TIME(call) ({ long a, b; asm volatile("rcsr %0, 4" : "=r"(a)); call; asm volatile("rcsr %0, 4" : "=r"(b)); b - a; })

/* Each trip has four multiply-adds, with a message beside each. */
static void exchange(void) {
#define STEPS(move) ".rept 4\n vmad $31, $31, $31, $1\n" move "\n.endr\n subl %0, 1, %0; bne %0, 1b"
  long trips = TRIPS;
  if (_MYID == 0)
    asm volatile("1:" STEPS("putr $31, 1") : "+r"(trips));
  else
    asm volatile("1:" STEPS("getr $2") : "+r"(trips));
}

void on_cpes(void *unused) {
  if (_MYID > 1) return;
  if (which == 0) {
    long exchanging = TIME(exchange());
    if (_MYID == 1)
      printf("%.1f %.1f %.1f %.1f\n", 1.0 * TIME(waiting(data, TRIPS)) / TRIPS, 1.0 * TIME(overlapped(data, TRIPS)) / TRIPS,
             1.0 * TIME(chained(TRIPS)) / TRIPS, 1.0 * exchanging / TRIPS);
  }
  if (which == 1) store(shared);
  if (which == 2) misaligned(data);
  if (which == 3)
    asm volatile("nop\n"
                 "mov 1, $1\n"
                 "stl $1, 8(%0)\n" /* the race */
                 : : "r"(shared) : "memory");
}

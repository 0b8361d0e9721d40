/* Chains of instructions that each need the one before. Both sides time them. */
#include <math.h>

enum instruction { INT, INT_MUL, INT_DIV, LOAD, FLOAT, DIV, SQRT, INSTRUCTIONS };

static double time_chain(enum instruction which, int repeats, unsigned long (*clock)(void)) {
  /* The compiler must know neither the operands nor that the results go unused. */
  volatile long whole = 1000003;
  volatile double real = 1.0000001;
  void *volatile self = (void *)&self;
  void *cell = self, **p;
  unsigned long n = whole, a = whole, b = whole;
  double x = real, y = real, cycles = 0;

  switch (which) {
  case INT:
    TIME(cycles, clock, repeats / 4, TWICE(TWICE(n = (n + a) ^ b))); /* or the loop would show */
    cycles /= 8;
    break;
  case INT_MUL: TIME(cycles, clock, repeats, n *= n); break;
  case INT_DIV: TIME(cycles, clock, repeats, n = a / n); break;
  case LOAD:
    p = cell;
    TIME(cycles, clock, repeats, p = *p);
    self = p;
    break;
  case FLOAT: TIME(cycles, clock, repeats, x += y); break;
  case DIV: TIME(cycles, clock, repeats, x = y / x); break;
  default: TIME(cycles, clock, repeats, x = sqrt(x));
  }
  whole = n;
  real = x;
  return cycles;
}

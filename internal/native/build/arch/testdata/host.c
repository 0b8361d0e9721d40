// Each part needs something that differs between processors. The argument picks a mistake.
#include <athread.h>
#include <stdio.h>
#include <stdlib.h>

extern void SLAVE_FUN(work)(void *);
int mistake, drawn[64];
double sums[64], in[64];
void (*callback)(void);

int rand(void) { return -1; } // the CPEs still get libc's
void on_host(void) {}
static __attribute__((noipa)) int apply(int (*function)(int)) { return function(2); }

int main(int argc, char **argv) {
  volatile char minus = -1;
  volatile double third = 1.0 / 3, one = 1;
  mistake = argc > 1 ? argv[1][0] : 0;
  int scaled(int n) { return n * argc * minus; }
  for (int i = 0; i < 64; i++) in[i] = i / 7.0;
  callback = on_host;
  athread_init();
  athread_spawn(work, 0);
  athread_join();
  FILE *log = fopen("log", "a");
  fputc('x', log);
  fclose(log);
  printf("%d %a %a %d\n", apply(scaled), third * 3 - one, sums[63], drawn[63] >= 0);
  if (mistake == 'n') ((void (*volatile)(void))0)();
  return mistake == 'z' ? argc / (minus + 1) : 0;
}

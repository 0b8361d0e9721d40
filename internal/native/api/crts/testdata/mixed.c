#include <crts.h>
#include <omp.h>

#include "cases.h"

long in[CPES][N], out[6 * CPES][N];

extern void SLAVE_FUN(twice)();

int main(void) {
  athread_init();
  for (int round = 0; round < 2; round++) {
#pragma omp target parallel for
    for (int i = 0; i < CPES; i++) in[i][0] += i;
    athread_spawn(twice, 0);
    athread_join();
  }
  EXPECT(in[5][0] == 30);
  puts("ok");
  return 0;
}

#include <athread.h>

#include "cases.h"

long in[CPES][N], out[6 * CPES][N];
volatile long orders, answers;

extern void SLAVE_FUN(mark)(), SLAVE_FUN(shout)(), SLAVE_FUN(modes)(), SLAVE_FUN(registers)(), SLAVE_FUN(resident)();

/* Counts the CPEs that have left a mark, and checks the last one's logical number. */
static void marked(int count, int last, int id) {
  int i, found = 0;
  for (i = 0; i < CPES; i++) found += out[i][0] != 0;
  EXPECT(found == count && out[last][0] == id + 1);
  memset(out, 0, sizeof out);
}

int main() {
  int i;
  char *text = strdup("one two");
  for (i = 0; i < CPES * N; i++) in[i / N][i % N] = i;
  athread_init();
  EXPECT(athread_join() != 0);

  athread_spawn_group(0xf0f0, mark, 0);
  athread_join_group(0xf0f0);
  marked(8, 15, 7);
  athread_create(3, mark, 0);
  athread_create(40, mark, 0);
  athread_wait(40), athread_wait(3), athread_end(40), athread_end(3);
  marked(2, 40, 40);
  athread_set_num_threads(5);
  athread_spawn(mark, 0), athread_join();
  marked(5, 4, 4);
  athread_set_num_threads(64);

  athread_spawn(shout, text), athread_join();
  EXPECT(strcmp(text, "One Two") == 0);
  athread_spawn(modes, 0), athread_join();
  EXPECT(memcmp(in, out, 8 * sizeof *in) == 0);
  athread_spawn(registers, 0), athread_join();

  orders = answers = 0;
  athread_spawn(resident, 0);
  for (i = 1; i <= 3; i++) {
    in[0][0] = i;
    asm volatile("memb" : : : "memory");
    orders = i;
    while (answers != i) continue;
    asm volatile("memb" : : : "memory");
    EXPECT(out[0][0] == i * i);
  }
  athread_join();
  athread_halt();
  puts("ok");
  return 0;
}

// Spawns the kernel of spawn_slave.c with the name of a mistake, or with none for all their mended twins.
#include <crts.h>

extern void SLAVE_FUN(kernel)(void *);
double in[64 * 64] __attribute__((aligned(128))), out[64 * 64] __attribute__((aligned(128)));

int main(int argc, char **argv) {
  for (int i = 0; i < 64 * 64; i++) in[i] = i;
  CRTS_init();
  athread_spawn(kernel, argv[1]);
  athread_join();
  return argc == 1 && out[64] != 7;
}

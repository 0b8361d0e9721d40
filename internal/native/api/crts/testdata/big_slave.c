#include <slave.h>

__thread_local double halo[1000];
__thread_local double tile[20000];

void run(void) { tile[_PEN] = halo[_PEN]; }
void nothing(void) {}
void store(void) {}

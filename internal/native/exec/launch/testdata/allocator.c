/* Sums an array that it gets by the road that its argument names. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <swrun.h>
#include <sys/mman.h>
#include <unistd.h>

enum { BYTES = 8 << 20 };

void *__libc_calloc(size_t, size_t);

void *malloc(size_t bytes) { return ((void *(*)(size_t))dlsym(RTLD_NEXT, "malloc"))(bytes); }

int main(int argc, char **argv) {
  static long global[BYTES / sizeof(long)];
  long *volatile array = global;
  if (strcmp(argv[1], "dlsym") == 0) array = malloc(BYTES);
  if (strcmp(argv[1], "__libc_calloc") == 0) array = __libc_calloc(BYTES, 1);
  if (strcmp(argv[1], "mmap") == 0) {
    int file = open("data", O_RDWR | O_CREAT, 0600);
    ftruncate(file, BYTES);
    munmap(mmap(NULL, BYTES, PROT_NONE, MAP_SHARED, file, 0), BYTES);
    array = mmap(NULL, BYTES, PROT_READ, MAP_SHARED, file, 0);
  }
  long sum = 0, *from = array;
  swrun_start();
  for (size_t i = 0; i < BYTES / sizeof(long); i++) sum += from[i];
  swrun_stop();
  return sum != 0;
}

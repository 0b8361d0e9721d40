//go:build linux && amd64

// The system's entropy is a fixed sequence, so that default seeds repeat.
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "loader.h"

static uint32_t next_word(void) {
  static unsigned short state[3] = {0x5357, 0x5255, 0x4e21};
  return jrand48(state);
}

static ssize_t fill(void *cookie, char *buffer, size_t bytes) {
  (void)cookie;
  for (size_t i = 0; i < bytes; i++) buffer[i] = next_word() >> 24;
  return bytes;
}

ssize_t getrandom(void *buffer, size_t bytes, unsigned flags) {
  return swrun_running ? fill(NULL, buffer, bytes) : LIBC(getrandom)(buffer, bytes, flags);
}

static bool is_random_device(int file) {
  struct stat about;
  return fstat(file, &about) == 0 && S_ISCHR(about.st_mode) &&
         (about.st_rdev == makedev(1, 8) || about.st_rdev == makedev(1, 9));
}

ssize_t __read(int file, void *buffer, size_t bytes);

ssize_t read(int file, void *buffer, size_t bytes) {
  return swrun_running && is_random_device(file) ? fill(NULL, buffer, bytes) : __read(file, buffer, bytes);
}

// libc's streams do not read through the above. Libraries' do, and need their descriptors.
FILE *fopen(const char *path, const char *mode) {
  FILE *stream = LIBC(fopen)(path, mode);
  if (!stream || !swrun_running || !swrun_holds(swrun_layout.image, CALLER) || !is_random_device(fileno(stream)))
    return stream;
  fclose(stream);
  return fopencookie(NULL, mode, (cookie_io_functions_t){.read = fill});
}

FILE *fopen64(const char *, const char *) __attribute__((alias("fopen")));

int getentropy(void *buffer, size_t bytes) { return getrandom(buffer, bytes, 0) == (ssize_t)bytes ? 0 : -1; }

// std::random_device::_M_getval, which would ask the processor.
unsigned _ZNSt13random_device9_M_getvalEv(void *device) {
  (void)device;
  return next_word();
}

//go:build linux && amd64

// The system's entropy is a fixed sequence, so that default seeds repeat.
#include <stdlib.h>
#include <sys/random.h>
#include <unistd.h>

#include "loader.h"

static uint32_t next_word(void) {
  static unsigned short state[3] = {0x5357, 0x5255, 0x4e21};
  return jrand48(state);
}

ssize_t getrandom(void *buffer, size_t bytes, unsigned flags) {
  if (!swrun_running) return LIBC(getrandom)(buffer, bytes, flags);
  for (size_t i = 0; i < bytes; i++) ((unsigned char *)buffer)[i] = next_word() >> 24;
  return bytes;
}

int getentropy(void *buffer, size_t bytes) { return getrandom(buffer, bytes, 0) == (ssize_t)bytes ? 0 : -1; }

// std::random_device::_M_getval, which would ask the processor.
unsigned _ZNSt13random_device9_M_getvalEv(void *device) {
  (void)device;
  return next_word();
}

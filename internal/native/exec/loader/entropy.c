//go:build linux && (amd64 || arm64)

// The system's entropy is a sequence that the seed and the rank fix, so that runs repeat.
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "loader.h"

static uint64_t state;

// This is SplitMix64, of Steele, Lea and Flood.
static uint64_t next(void) {
  uint64_t z = state += 0x9e3779b97f4a7c15;
  z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
  z = (z ^ z >> 27) * 0x94d049bb133111eb;
  return z ^ z >> 31;
}

static uint32_t next_word(void) { return next() >> 32; }

void swrun_seed_entropy(uint64_t seed, uint64_t rank) {
  state = seed;
  state = next() + rank;
  state = next();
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

// What _FORTIFY_SOURCE makes of a read.
ssize_t __read_chk(int file, void *buffer, size_t bytes, size_t room) {
  return bytes <= room ? read(file, buffer, bytes) : LIBC(__read_chk)(file, buffer, bytes, room);
}

ssize_t __pread64(int file, void *buffer, size_t bytes, off_t at);

ssize_t pread(int file, void *buffer, size_t bytes, off_t at) {
  return swrun_running && is_random_device(file) ? fill(NULL, buffer, bytes) : __pread64(file, buffer, bytes, at);
}

ssize_t __pread_chk(int file, void *buffer, size_t bytes, off_t at, size_t room) {
  return bytes <= room ? pread(file, buffer, bytes, at) : LIBC(__pread_chk)(file, buffer, bytes, at, room);
}

ssize_t pread64(int, void *, size_t, off64_t) __attribute__((alias("pread")));
ssize_t __pread64_chk(int, void *, size_t, off64_t, size_t) __attribute__((alias("__pread_chk")));

// libc's streams do not read through the above. Libraries' do, and need their descriptors.
static FILE *repeatable(FILE *stream, const char *mode, uint64_t caller) {
  if (!stream || !swrun_running || !swrun_holds(swrun_layout.image, caller) || !is_random_device(fileno(stream)))
    return stream;
  fclose(stream);
  return fopencookie(NULL, mode, (cookie_io_functions_t){.read = fill});
}

FILE *fopen(const char *path, const char *mode) {
  return repeatable(swrun_note_stream(LIBC(fopen)(path, mode), path, mode), mode, CALLER);
}

FILE *fdopen(int file, const char *mode) { return repeatable(LIBC(fdopen)(file, mode), mode, CALLER); }

FILE *fopen64(const char *, const char *) __attribute__((alias("fopen")));

int getentropy(void *buffer, size_t bytes) { return getrandom(buffer, bytes, 0) == (ssize_t)bytes ? 0 : -1; }

void arc4random_buf(void *buffer, size_t bytes) {
  for (ssize_t got; bytes > 0; buffer = (char *)buffer + got, bytes -= got) {
    got = getrandom(buffer, bytes, 0);
    if (got < 0) got = 0; // interrupted
  }
}

uint32_t arc4random(void) {
  uint32_t word;
  arc4random_buf(&word, sizeof word);
  return word;
}

uint32_t arc4random_uniform(uint32_t limit) {
  uint64_t word;
  arc4random_buf(&word, sizeof word);
  return limit ? word % limit : 0;
}

// std::random_device::_M_getval, which would ask the processor.
unsigned _ZNSt13random_device9_M_getvalEv(void *device) {
  (void)device;
  return next_word();
}

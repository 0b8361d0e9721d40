//go:build linux && (amd64 || arm64)

// Tells the simulator of each file that the program opens to write, so that amdahl can miss it in the baseline.
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <string.h>

#include "loader.h"

static void note(const char *path) {
  if (!path || !swrun_running || !swrun_started) return;
  int error_number = errno;
  swrun_call("file.written", path);
  errno = error_number;
}

FILE *swrun_note_stream(FILE *stream, const char *path, const char *mode) {
  if (stream && strpbrk(mode, "wa")) note(path);
  return stream;
}

FILE *freopen(const char *path, const char *mode, FILE *stream) {
  return swrun_note_stream(LIBC(freopen)(path, mode, stream), path, mode);
}

int __open(const char *path, int flags, ...);

int open(const char *path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  mode_t mode = flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, mode_t) : 0;
  va_end(rest);
  int file = __open(path, flags, mode);
  if (file >= 0 && flags & (O_CREAT | O_TRUNC | O_APPEND) && (flags & O_ACCMODE) != O_RDONLY) note(path);
  return file;
}

int creat(const char *path, mode_t mode) { return open(path, O_CREAT | O_WRONLY | O_TRUNC, mode); }

int rename(const char *from, const char *to) {
  int status = renameat(AT_FDCWD, from, AT_FDCWD, to);
  if (status == 0) note(to);
  return status;
}

FILE *freopen64(const char *, const char *, FILE *) __attribute__((alias("freopen")));
int open64(const char *, int, ...) __attribute__((alias("open")));
int creat64(const char *, mode_t) __attribute__((alias("creat")));

// How a call is shown to package private before it is made; see relay.go.
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

enum stage { ENTERING, ANSWERED, TO_MAKE, TO_MAKE_AND_REPORT, LEAVING };

// A system call. Whatever its arguments point to, and swrun may read or change, lies in its memory.
struct call {
  long stage, thread, base, number, args[6], result, used;
  char memory[4 * PATH_MAX];
};

#define CALL(n, ...) (&(struct call){.number = (n), .args = {__VA_ARGS__}})
#define LIBC(f) ((__typeof__(&f))dlsym(RTLD_NEXT, #f))

// Each exchange has a connection of its own, so nothing depends on descriptors, threads or forks.
static bool exchange(struct call *c) {
  static struct sockaddr_un server; // remembered, in case the program clears its environment
  if (!server.sun_family) {
    strncpy(server.sun_path + 1, getenv("SWRUN_RELAY") ?: "", sizeof server.sun_path - 2);
    server.sun_family = AF_UNIX;
  }
  size_t size = offsetof(struct sockaddr_un, sun_path) + 1 + strlen(server.sun_path + 1);
  int error_number = errno;
  long link = syscall(SYS_socket, AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0), done;
  c->thread = syscall(SYS_gettid);
  c->base = (long)c->memory;
  do done = syscall(SYS_connect, link, &server, size);
  while (done < 0 && errno == EINTR);
  if (done == 0 && syscall(SYS_sendto, link, c, sizeof *c, MSG_NOSIGNAL, NULL, 0) > 0) {
    do done = syscall(SYS_recvfrom, link, c, sizeof *c, 0, NULL, NULL);
    while (done < 0 && errno == EINTR);
  }
  syscall(SYS_close, link);
  errno = error_number;
  return done == sizeof *c;
}

// Points an argument at a copy of its bytes.
static struct call *with_bytes(struct call *c, int argument, size_t bytes) {
  if (!c->args[argument]) return c;
  char *copy = memcpy(c->memory + c->used, (void *)c->args[argument], bytes < PATH_MAX ? bytes : PATH_MAX);
  c->used += PATH_MAX;
  c->args[argument] = (long)copy;
  return c;
}

static struct call *with_path(struct call *c, int argument) {
  return c->args[argument] ? with_bytes(c, argument, strlen((char *)c->args[argument]) + 1) : c;
}

// Reports whether the call is still to be made, with the arguments that it now has. Without swrun, none is.
static bool enter(struct call *c) {
  if (!exchange(c)) c->stage = ANSWERED, c->result = -EIO;
  if (c->stage != ANSWERED) return true;
  if (c->result < 0) errno = -c->result, c->result = -1;
  return false;
}

static long leave(struct call *c, long result) {
  if (c->stage == TO_MAKE_AND_REPORT) {
    c->stage = LEAVING, c->result = result < 0 ? -errno : result;
    exchange(c);
  }
  return result;
}

static long make(struct call *c) {
  long *a = c->args;
  return enter(c) ? leave(c, syscall(c->number, a[0], a[1], a[2], a[3], a[4], a[5])) : c->result;
}

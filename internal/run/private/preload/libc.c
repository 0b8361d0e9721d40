// Stands in front of each function of libc that names a file or reaches another process, where ptrace is denied.
#include <dirent.h>
#include <elf.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <time.h>
#include <utime.h>

#include "relay.h"

// The names are given to the assembler, so that libc's own declarations and macros do not matter.
#define DEFINE(type, name, parameters)          \
  type our_##name parameters __asm__(#name); \
  type our_##name parameters
#define ALIAS(name, of) __asm__(".globl " #name "\n.set " #name ", " #of);
#define PLAIN(name, parameters, call) DEFINE(long, name, parameters) { return make(call); }

#define FIRST(number, ...) with_path(CALL(SYS_##number, __VA_ARGS__), 0)
#define AT(number, ...) with_path(CALL(SYS_##number, __VA_ARGS__), 1)
#define HERE(number, ...) AT(number, AT_FDCWD, __VA_ARGS__)

typedef long pointer;

// So that swrun knows each process for one of the run's own.
__attribute__((constructor)) static void introduce(void) { enter(CALL(SYS_getpid, 0)); }

PLAIN(open, (pointer path, int flags, int mode), HERE(openat, path, flags, mode))
PLAIN(openat, (int at, pointer path, int flags, int mode), AT(openat, at, path, flags, mode))
PLAIN(creat, (pointer path, int mode), HERE(openat, path, O_CREAT | O_WRONLY | O_TRUNC, mode))
ALIAS(open64, open) ALIAS(__open, open) ALIAS(__open_2, open) ALIAS(__open64_2, open) ALIAS(creat64, creat)
ALIAS(openat64, openat) ALIAS(__openat_2, openat) ALIAS(__openat64_2, openat)

PLAIN(stat, (pointer path, pointer to), HERE(newfstatat, path, to))
PLAIN(lstat, (pointer path, pointer to), HERE(newfstatat, path, to, AT_SYMLINK_NOFOLLOW))
PLAIN(fstatat, (int at, pointer path, pointer to, int flags), AT(newfstatat, at, path, to, flags))
PLAIN(statx, (int at, pointer path, int flags, int mask, pointer to), AT(statx, at, path, flags, mask, to))
ALIAS(stat64, stat) ALIAS(lstat64, lstat) ALIAS(fstatat64, fstatat)

// What glibc before 2.33 makes of those. The first argument is a version.
#pragma GCC diagnostic ignored "-Wunused-parameter"
PLAIN(__xstat, (int version, pointer path, pointer to), HERE(newfstatat, path, to))
PLAIN(__lxstat, (int version, pointer path, pointer to), HERE(newfstatat, path, to, AT_SYMLINK_NOFOLLOW))
PLAIN(__fxstatat, (int version, int at, pointer path, pointer to, int flags), AT(newfstatat, at, path, to, flags))
ALIAS(__xstat64, __xstat) ALIAS(__lxstat64, __lxstat) ALIAS(__fxstatat64, __fxstatat)

PLAIN(access, (pointer path, int mode), HERE(faccessat, path, mode))
PLAIN(faccessat, (int at, pointer path, int mode), AT(faccessat, at, path, mode))
ALIAS(eaccess, access) ALIAS(euidaccess, access)
PLAIN(statfs, (pointer path, pointer to), FIRST(statfs, path, to))
ALIAS(statfs64, statfs)
PLAIN(readlink, (pointer path, pointer to, long room), HERE(readlinkat, path, to, room))
PLAIN(readlinkat, (int at, pointer path, pointer to, long room), AT(readlinkat, at, path, to, room))
PLAIN(chdir, (pointer path), FIRST(chdir, path))
PLAIN(execve, (pointer path, pointer words, pointer environment), FIRST(execve, path, words, environment))
PLAIN(execv, (pointer path, pointer words), FIRST(execve, path, words, (pointer)environ))
PLAIN(getxattr, (pointer path, pointer name, pointer to, long room), FIRST(getxattr, path, name, to, room))
PLAIN(lgetxattr, (pointer path, pointer name, pointer to, long room), FIRST(lgetxattr, path, name, to, room))
PLAIN(listxattr, (pointer path, pointer to, long room), FIRST(listxattr, path, to, room))
PLAIN(llistxattr, (pointer path, pointer to, long room), FIRST(llistxattr, path, to, room))

PLAIN(mkdir, (pointer path, int mode), HERE(mkdirat, path, mode))
PLAIN(mkdirat, (int at, pointer path, int mode), AT(mkdirat, at, path, mode))
PLAIN(mkfifo, (pointer path, int mode), HERE(mknodat, path, mode | S_IFIFO))
PLAIN(mkfifoat, (int at, pointer path, int mode), AT(mknodat, at, path, mode | S_IFIFO))
PLAIN(mknod, (pointer path, int mode, long device), HERE(mknodat, path, mode, device))
PLAIN(mknodat, (int at, pointer path, int mode, long device), AT(mknodat, at, path, mode, device))
PLAIN(symlink, (pointer to, pointer path), with_path(CALL(SYS_symlinkat, to, AT_FDCWD, path), 2))
PLAIN(symlinkat, (pointer to, int at, pointer path), with_path(CALL(SYS_symlinkat, to, at, path), 2))
PLAIN(link, (pointer from, pointer to), with_path(HERE(linkat, from, AT_FDCWD, to), 3))
PLAIN(linkat, (int at, pointer from, int in, pointer to, int flags), with_path(AT(linkat, at, from, in, to, flags), 3))
PLAIN(rename, (pointer from, pointer to), with_path(HERE(renameat, from, AT_FDCWD, to), 3))
PLAIN(renameat, (int at, pointer from, int in, pointer to), with_path(AT(renameat, at, from, in, to), 3))
PLAIN(renameat2, (int at, pointer from, int in, pointer to, int flags),
      with_path(AT(renameat2, at, from, in, to, flags), 3))
PLAIN(unlink, (pointer path), HERE(unlinkat, path))
PLAIN(rmdir, (pointer path), HERE(unlinkat, path, AT_REMOVEDIR))
PLAIN(unlinkat, (int at, pointer path, int flags), AT(unlinkat, at, path, flags))

PLAIN(truncate, (pointer path, long bytes), FIRST(truncate, path, bytes))
ALIAS(truncate64, truncate)
PLAIN(chmod, (pointer path, int mode), HERE(fchmodat, path, mode))
PLAIN(fchmodat, (int at, pointer path, int mode), AT(fchmodat, at, path, mode))
ALIAS(lchmod, chmod)
PLAIN(fchmod, (int file, int mode), CALL(SYS_fchmod, file, mode))
PLAIN(chown, (pointer path, int user, int group), HERE(fchownat, path, user, group))
PLAIN(lchown, (pointer path, int user, int group), HERE(fchownat, path, user, group, AT_SYMLINK_NOFOLLOW))
PLAIN(fchownat, (int at, pointer path, int user, int group, int flags), AT(fchownat, at, path, user, group, flags))
PLAIN(fchown, (int file, int user, int group), CALL(SYS_fchown, file, user, group))
PLAIN(setxattr, (pointer path, pointer name, pointer value, long bytes, int flags),
      FIRST(setxattr, path, name, value, bytes, flags))
PLAIN(lsetxattr, (pointer path, pointer name, pointer value, long bytes, int flags),
      FIRST(lsetxattr, path, name, value, bytes, flags))
PLAIN(fsetxattr, (int file, pointer name, pointer value, long bytes, int flags),
      CALL(SYS_fsetxattr, file, name, value, bytes, flags))
PLAIN(removexattr, (pointer path, pointer name), FIRST(removexattr, path, name))
PLAIN(lremovexattr, (pointer path, pointer name), FIRST(lremovexattr, path, name))
PLAIN(fremovexattr, (int file, pointer name), CALL(SYS_fremovexattr, file, name))

#define SECONDS(access, change) (pointer)(struct timespec[]){{.tv_sec = access}, {.tv_sec = change}}
#define TIMEVALS(times) (times ? SECONDS(times[0].tv_sec, times[1].tv_sec) : 0)
PLAIN(utimensat, (int at, pointer path, pointer times, int flags), AT(utimensat, at, path, times, flags))
PLAIN(futimens, (int file, pointer times), CALL(SYS_utimensat, file, 0, times))
PLAIN(utime, (pointer path, struct utimbuf *t), HERE(utimensat, path, t ? SECONDS(t->actime, t->modtime) : 0))
PLAIN(utimes, (pointer path, struct timeval *t), HERE(utimensat, path, TIMEVALS(t)))
PLAIN(lutimes, (pointer path, struct timeval *t), HERE(utimensat, path, TIMEVALS(t), AT_SYMLINK_NOFOLLOW))
PLAIN(futimesat, (int at, pointer path, struct timeval *t), AT(utimensat, at, path, TIMEVALS(t)))
PLAIN(futimes, (int file, struct timeval *t), CALL(SYS_utimensat, file, 0, TIMEVALS(t)))

PLAIN(kill, (int process, int signal), CALL(SYS_kill, process, signal))
PLAIN(killpg, (int group, int signal), CALL(SYS_kill, -group, signal))
PLAIN(bind, (int socket, pointer to, unsigned size), with_bytes(CALL(SYS_bind, socket, to, size), 1, size))
PLAIN(connect, (int socket, pointer to, unsigned size), with_bytes(CALL(SYS_connect, socket, to, size), 1, size))
PLAIN(sendto, (int socket, pointer data, long bytes, int flags, pointer to, unsigned size),
      with_bytes(CALL(SYS_sendto, socket, data, bytes, flags, to, size), 4, size))
PLAIN(shmget, (int key, long bytes, int flags), CALL(SYS_shmget, key, bytes, flags))
PLAIN(semget, (int key, int count, int flags), CALL(SYS_semget, key, count, flags))
PLAIN(msgget, (int key, int flags), CALL(SYS_msgget, key, flags))

DEFINE(long, sendmsg, (int socket, const struct msghdr *message, int flags)) {
  struct msghdr copy = *message;
  struct call *c = CALL(SYS_sendto, socket, 0, 0, 0, (pointer)copy.msg_name, copy.msg_namelen);
  if (copy.msg_name && !enter(with_bytes(c, 4, copy.msg_namelen))) return c->result;
  copy.msg_name = (void *)c->args[4], copy.msg_namelen = c->args[5];
  return syscall(SYS_sendmsg, socket, &copy, flags);
}

// The functions below make their system calls inside libc, where nothing can stand in front of them.

DEFINE(long, remove, (pointer path)) { return our_unlink(path) == 0 ? 0 : errno == EISDIR ? our_rmdir(path) : -1; }

DEFINE(char *, getcwd, (char *to, size_t room)) {
  struct call *c = CALL(SYS_getcwd, 0, room && room < PATH_MAX ? room : PATH_MAX);
  c->args[0] = (pointer)c->memory;
  if (make(c) < 0) return NULL;
  if (!to) to = malloc(room ?: (size_t)c->result);
  return to ? strcpy(to, c->memory) : NULL;
}

DEFINE(DIR *, opendir, (pointer path)) {
  int folder = our_open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC, 0);
  return folder < 0 ? NULL : fdopendir(folder);
}

static FILE *open_stream(pointer path, const char *mode, FILE *old) {
  int flags = *mode == 'w' ? O_CREAT | O_TRUNC : *mode == 'a' ? O_CREAT | O_APPEND : 0;
  flags |= strchr(mode, '+') ? O_RDWR : flags ? O_WRONLY : O_RDONLY;
  struct call *c = HERE(openat, path, flags | (strchr(mode, 'x') ? O_EXCL : 0));
  if (path && !enter(c)) return NULL;
  FILE *stream = old ? LIBC(freopen)((char *)c->args[1], mode, old) : LIBC(fopen)((char *)c->args[1], mode);
  leave(c, stream ? 0 : -1);
  return stream;
}

DEFINE(FILE *, fopen, (pointer path, const char *mode)) { return open_stream(path, mode, NULL); }
DEFINE(FILE *, freopen, (pointer path, const char *mode, FILE *old)) { return open_stream(path, mode, old); }
ALIAS(fopen64, fopen) ALIAS(freopen64, freopen)

// Makes a file, or with O_DIRECTORY a folder, under a name that is not taken.
static int make_temporary(char *name, int suffix, int flags) {
  enum { LETTERS = 6 };
  char *letters = name + strlen(name) - suffix - LETTERS;
  if (suffix < 0 || letters < name || strncmp(letters, "XXXXXX", LETTERS)) return errno = EINVAL, -1;
  for (uint64_t number = getpid() * 4099ul;; number++) {
    for (uint64_t i = 0, rest = number; i < LETTERS; i++, rest /= 26) letters[i] = 'a' + rest % 26;
    int made = flags & O_DIRECTORY ? our_mkdir((pointer)name, 0700)
                                   : our_open((pointer)name, (flags & ~O_ACCMODE) | O_RDWR | O_CREAT | O_EXCL, 0600);
    if (made >= 0 || errno != EEXIST) return made;
  }
}

DEFINE(int, mkstemp, (char *name)) { return make_temporary(name, 0, 0); }
DEFINE(int, mkostemp, (char *name, int flags)) { return make_temporary(name, 0, flags); }
DEFINE(int, mkstemps, (char *name, int suffix)) { return make_temporary(name, suffix, 0); }
DEFINE(int, mkostemps, (char *name, int suffix, int flags)) { return make_temporary(name, suffix, flags); }
DEFINE(char *, mkdtemp, (char *name)) { return make_temporary(name, 0, O_DIRECTORY) < 0 ? NULL : name; }
ALIAS(mkstemp64, mkstemp) ALIAS(mkostemp64, mkostemp) ALIAS(mkstemps64, mkstemps) ALIAS(mkostemps64, mkostemps)

DEFINE(FILE *, tmpfile, (void)) {
  char name[] = P_tmpdir "/XXXXXX";
  int file = make_temporary(name, 0, 0);
  return file < 0 || our_unlink((pointer)name) < 0 ? NULL : fdopen(file, "w+");
}
ALIAS(tmpfile64, tmpfile)

static pointer in_shared_memory(char path[PATH_MAX], const char *name) {
  snprintf(path, PATH_MAX, "/dev/shm/%s", name);
  return (pointer)path;
}

DEFINE(long, shm_open, (const char *name, int flags, int mode)) {
  return our_open(in_shared_memory((char[PATH_MAX]){0}, name), flags | O_CLOEXEC, mode);
}
DEFINE(long, shm_unlink, (const char *name)) { return our_unlink(in_shared_memory((char[PATH_MAX]){0}, name)); }

// Under an emulator the shell may be for another processor, and would run without this library.
static bool shell_is_guarded(void) {
  extern const Elf64_Ehdr __ehdr_start;
  Elf64_Ehdr shell = {0};
  int file = syscall(SYS_openat, AT_FDCWD, "/bin/sh", O_RDONLY);
  syscall(SYS_read, file, &shell, sizeof shell);
  close(file);
  return shell.e_machine == __ehdr_start.e_machine || !(errno = ENOEXEC);
}

DEFINE(int, system, (const char *command)) { return shell_is_guarded() ? LIBC(system)(command) : -1; }
DEFINE(FILE *, popen, (const char *command, const char *mode)) {
  return shell_is_guarded() ? LIBC(popen)(command, mode) : NULL;
}

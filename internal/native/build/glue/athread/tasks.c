// CRTS_task_fetch deals numbers out to the processes, a block at a time. Its file has a byte for each block.
#include <fcntl.h>
#include <stdbool.h>
#include <unistd.h>

#include "athread_glue.h"

enum { ALL_DONE = -1, FAILED = -2 };

// The present loop, and the numbers that this process still holds.
static long loops, blocks, next, end;
static int file = -1;

static bool is_done(long block) {
  char mark = 0;
  return pread(file, &mark, 1, block) == 1 && (mark == 1 || mark == '1');
}

static bool mark_done(long block) { return pwrite(file, "\1", 1, block) == 1; }

static long end_loop(long result) {
  close(file);
  file = -1, next = end = 0, loops++;
  return result;
}

LIBRARY long CRTS_task_fetch(const char *path, long tasks, long block) {
  if (file < 0) file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (file < 0 || tasks < 0 || block < 1) return FAILED;
  blocks = (tasks + block - 1) / block;
  if (REQUEST("tasks-given-up", 0)) return end_loop(ALL_DONE);
  if (next < end) return next++;
  if (end > 0 && !mark_done((end - 1) / block)) return end_loop(FAILED);
  long taken;
  do taken = REQUEST("task-block", loops);
  while (taken < blocks && is_done(taken));
  if (taken >= blocks) return end_loop(ALL_DONE);
  next = taken * block;
  end = next + block < tasks ? next + block : tasks;
  return next++;
}

LIBRARY int CRTS_task_quit(void) {
  REQUEST("tasks-given-up", 1);
  for (long block = 0; file >= 0 && block < blocks; block++)
    if (!mark_done(block)) return FAILED;
  return 0;
}

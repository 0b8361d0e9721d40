// The program's pthreads, of which it may have one for each core group. They take turns on the host's one thread,
// so a wait in the C library would never end: each wait here is for a word to change.
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>

#include "athread_glue.h"

// It is 0 in main.
#define OWN_THREAD swrun_self.words[2]

struct thread {
  int done;
  void *(*routine)(void *), *value;
  void *leaving[5]; // for __builtin_longjmp
};

static int running;

INLINE void await_change(const volatile void *word, int seen) { REQUEST("await-thread", word, seen); }

static void run_thread(struct thread *thread) {
  OWN_THREAD = (uint64_t)thread;
  if (!__builtin_setjmp(thread->leaving)) thread->value = thread->routine(thread->value);
  thread->done = 1;
  running--;
}

LIBRARY int pthread_create(pthread_t *handle, const pthread_attr_t *attributes, void *(*routine)(void *), void *value) {
  struct thread *thread = malloc(sizeof *thread);
  (void)attributes;
  if (!thread) return EAGAIN;
  *thread = (struct thread){.routine = routine, .value = value};
  *handle = (pthread_t)thread;
  running++;
  REQUEST("start-thread", run_thread, thread);
  return 0;
}

LIBRARY int pthread_join(pthread_t handle, void **value) {
  struct thread *thread = (struct thread *)handle;
  await_change(&thread->done, 0);
  if (value) *value = thread->value;
  free(thread);
  return 0;
}

LIBRARY void pthread_exit(void *value) {
  struct thread *thread = (struct thread *)OWN_THREAD;
  if (thread) {
    thread->value = value;
    __builtin_longjmp(thread->leaving, 1);
  }
  while (*(volatile int *)&running) await_change(&running, running);
  exit(0);
}

LIBRARY pthread_t pthread_self(void) { return OWN_THREAD ? OWN_THREAD : (pthread_t)&running; }

// The C library could make nothing of these handles.
LIBRARY int pthread_detach(pthread_t handle) { return (void)handle, 0; }
LIBRARY int pthread_setaffinity_np(pthread_t handle, size_t bytes, const cpu_set_t *cores) {
  return (void)handle, (void)bytes, (void)cores, 0;
}

LIBRARY int pthread_mutex_lock(pthread_mutex_t *mutex) {
  int error;
  while ((error = pthread_mutex_trylock(mutex)) == EBUSY) await_change(mutex, *(volatile int *)mutex);
  return error;
}

LIBRARY int sem_wait(sem_t *semaphore) {
  while (sem_trywait(semaphore)) await_change(semaphore, *(volatile int *)semaphore);
  return 0;
}

// A condition is a count of its signals, each of which wakes all who wait.
LIBRARY int pthread_cond_broadcast(pthread_cond_t *condition) { return ++*(volatile int *)condition, 0; }
SYNONYM(pthread_cond_signal, pthread_cond_broadcast)

LIBRARY int pthread_cond_wait(pthread_cond_t *condition, pthread_mutex_t *mutex) {
  pthread_mutex_unlock(mutex);
  await_change(condition, *(volatile int *)condition);
  return pthread_mutex_lock(mutex);
}

struct barrier {
  int rounds, arrived, size;
};

LIBRARY int pthread_barrier_init(pthread_barrier_t *barrier, const pthread_barrierattr_t *attributes, unsigned size) {
  *(struct barrier *)barrier = (struct barrier){.size = size};
  return (void)attributes, size ? 0 : EINVAL;
}

LIBRARY int pthread_barrier_destroy(pthread_barrier_t *barrier) { return (void)barrier, 0; }

LIBRARY int pthread_barrier_wait(pthread_barrier_t *handle) {
  struct barrier *barrier = (struct barrier *)handle;
  if (++barrier->arrived < barrier->size) return await_change(&barrier->rounds, barrier->rounds), 0;
  barrier->arrived = 0;
  barrier->rounds++;
  return PTHREAD_BARRIER_SERIAL_THREAD;
}

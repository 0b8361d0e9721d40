#include <athread.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

extern void SLAVE_FUN(work)(long *);
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_barrier_t barrier;
static long rounds[4], total, deadlocks;

/* Each thread has 4 units of work: the first as one spawn, and the others as four. */
static void *run(void *number) {
  long me = (long)number, units[2] = {me ? 1 : 4};
  athread_init();
  for (int i = 0; i < 4 / units[0]; i++) {
    athread_spawn(work, units);
    athread_join();
    rounds[me]++;
  }
  pthread_barrier_wait(&barrier);
  pthread_mutex_lock(&mutex);
  long before = total;
  units[0] = 0;
  athread_spawn(work, units);
  athread_join();
  total = before + rounds[3 - me];
  if (!deadlocks) pthread_mutex_unlock(&mutex);
  pthread_exit((void *)units[1]);
}

int main(int count, char **arguments) {
  pthread_t threads[4];
  deadlocks = count > 1;
  pthread_barrier_init(&barrier, NULL, 4);
  for (long i = 0; i < 4; i++) pthread_create(&threads[i], NULL, run, (void *)i);
  for (int i = 0; i < 4; i++) {
    void *group;
    pthread_join(threads[i], &group);
    printf("%ld ", (long)group);
  }
  printf("%ld\n", total);
}

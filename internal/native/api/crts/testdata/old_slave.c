#include <slave.h>

#include "cases.h"

extern volatile long orders, answers;

__thread_local long row[N];
__thread_local volatile unsigned long reply;

#define WAIT(transfer) do { reply = 0; transfer; while (reply != 1); } while (0)

void mark(void) { out[_PEN][0] = athread_get_id(-1) + 1; }

/* Its text lies in libc's own memory. */
void shout(char *text) {
  char word[4] __attribute__((aligned(4)));
  if (_PEN >= 2) return;
  WAIT(athread_get(PE_MODE, text + 4 * _PEN, word, 4, &reply, 0, 0, 0));
  word[0] += 'A' - 'a';
  WAIT(athread_put(PE_MODE, word, text + 4 * _PEN, 4, &reply, 0, 0));
}

/* All wait for what the first of each row, or of all, has asked for. */
#define TOGETHER(first, transfer) do { reply = 0; athread_syn(ARRAY_SCOPE, 0xffff); if (first) transfer; while (reply != 1); } while (0)

void modes(void) {
  TOGETHER(_PEN == 0, athread_get(BCAST_MODE, in[3], row, sizeof row, &reply, 0xff, 0, 0));
  EXPECT(row[N - 1] == 4 * N - 1);
  TOGETHER(_PEN == 0, athread_get(BROW_MODE, in[1], row, sizeof row, &reply, 0xff, 0, 0));
  EXPECT(row[5] == N + 32 + 4 * _COL + 1);
  TOGETHER(_COL == 0, athread_get(RANK_MODE, in[_ROW], row, sizeof row, &reply, 0, 0, 8));
  EXPECT(row[2] == N * _ROW + 16 + _COL);
  TOGETHER(_COL == 0, athread_get(ROW_MODE, in[_ROW], row, sizeof row, &reply, 0, 0, 0));
  TOGETHER(_COL == 0, athread_put(ROW_MODE, row, out[_ROW], sizeof row, &reply, 0, 0));
}

/* A sum along the rows and down column 0, and then the way back by broadcasts. */
void registers(void) {
  long sum = _PEN, part, i;
  if (_COL != 0) asm volatile("putr %0, 0" : : "r"(sum));
  for (i = 1; _COL == 0 && i < 8; i++) {
    asm volatile("getr %0" : "=r"(part));
    sum += part;
  }
  if (_COL == 0 && _ROW != 0) asm volatile("putc %0, 0" : : "r"(sum));
  for (i = 1; _PEN == 0 && i < 8; i++) {
    asm volatile("getc %0" : "=r"(part));
    sum += part;
  }
  if (_PEN == 0) asm volatile("putc %0, 8" : : "r"(sum));
  else if (_COL == 0) asm volatile("getc %0" : "=r"(sum));
  if (_COL == 0) asm volatile("putr %0, 8" : : "r"(sum));
  else asm volatile("getr %0" : "=r"(sum));
  EXPECT(sum == 2016);

  /* More than a queue holds, in order. */
  athread_syn(ROW_SCOPE, 0xff);
  for (i = 0; _PEN < 2 && i < 100; i++) {
    if (_PEN == 0) asm volatile("putr %0, 1" : : "r"(i));
    else asm volatile("getr %0" : "=r"(part));
    EXPECT(_PEN == 0 || part == i);
  }
}

/* It takes its orders from the MPE, and answers, through flags that DMA carries. */
void resident(void) {
  long round, seen;
  for (round = 1; _PEN == 0 && round <= 3; round++) {
    do WAIT(athread_get(PE_MODE, &orders, &seen, 8, &reply, 0, 0, 0));
    while (seen != round);
    WAIT(athread_get(PE_MODE, in, row, 8, &reply, 0, 0, 0));
    row[0] *= row[0];
    WAIT(athread_put(PE_MODE, row, out, 8, &reply, 0, 0));
    WAIT(athread_put(PE_MODE, &seen, &answers, 8, &reply, 0, 0));
  }
}

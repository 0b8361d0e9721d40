/* A time loop whose indexes, branches and sizes change late. The argument seeds what runs and what changes when. */
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST = 6000, WIDE = 90000, STEPS = 30, KINDS = 15 };

static unsigned seed;
static int draw(int below) { return (seed = seed * 1664525 + 1013904223) / 256 % below; }

static double levels[3][MOST], wide[WIDE], total;
static int neighbour[MOST], wet[MOST];

#pragma omp declare target
__attribute__((noinline)) static double blend(const double *from, int i) { return 0.5 * (from[i] + from[i + 1]); }
#pragma omp end declare target

static void run(int kind, int n, const double *from, double *to) {
  double sum = 0, largest = 0, weights[40] = {0.25, 0.5}, *room;
  int taken = 0;
  char text[16];
  switch (kind) {
  case 0:
#pragma omp target parallel for
    for (int i = 0; i < n; i++) to[i] = blend(from, i);
    break;
  case 1:
#pragma omp target teams distribute parallel for num_teams(3)
    for (int i = 0; i < n; i++) to[i] = 0.5 * from[neighbour[i]] + 1;
    break;
  case 2:
#pragma omp target parallel for
    for (int i = 0; i < n; i++)
      if (wet[i]) to[i] = from[neighbour[i]] / 3;
    break;
  case 3: /* Who takes a chunk depends on time, and decides the result. */
#pragma omp target parallel for schedule(dynamic, 16)
    for (int i = 0; i < n; i++) to[i] = wet[i] ? omp_get_thread_num() : from[i] / 7;
    break;
  case 4:
#pragma omp target parallel for reduction(+ : sum) map(sum)
    for (int i = 0; i < n; i++) sum += wet[i] * from[i];
    break;
  case 5:
#pragma omp target parallel for reduction(max : largest) map(largest)
    for (int i = 0; i < n; i++) largest = neighbour[i] > largest ? neighbour[i] : largest;
    break;
  case 6:
#pragma omp target parallel map(sum, taken) num_threads(20)
  {
#pragma omp for
    for (int i = 0; i < n; i++) to[i] = from[i] * 0.9;
#pragma omp critical
    sum = sum / 2 + to[neighbour[omp_get_thread_num()]];
#pragma omp single
    taken = omp_get_thread_num();
  } break;
  case 7:
#pragma omp target firstprivate(weights)
    for (int pass = 0; pass < 2; pass++)
#pragma omp parallel for
      for (int i = 0; i < n; i++) to[i] = weights[pass] * from[i];
    break;
  case 8: /* It reads the clock, so it can never be reused. */
#pragma omp target parallel for num_threads(4)
    for (int i = 0; i < 4; i++) to[64 * i] = omp_get_wtime();
    break;
  case 9:
    for (int i = n; i < WIDE; i++) wide[i] = 0.5 * wide[i - n] + 1;
    for (int i = 0; i < 32768 + n % 2 - 1; i++) sum += wide[i]; /* just long enough to begin a stretch, or not */
    break;
  case 10:
    for (int pass = 0; pass < 8; pass++)
      for (int i = 0; i < n; i++)
        if (wet[i]) wide[15 * neighbour[i] + pass] += from[i];
    break;
  case 11:
    for (int pass = 0; pass < 4; pass++)
      for (int i = 0; i < n; i++) to[i] = blend(wide + pass * n, i);
    break;
  case 12:
    room = malloc(8 * n * sizeof *room);
    memcpy(room, wide, 8 * n * sizeof *room);
    for (int i = 0; i < 8 * n; i++) sum += room[i] / (1 + i);
    free(room);
    break;
  case 13:
#pragma omp target parallel for nowait depend(inout : total)
    for (int i = 0; i < n; i++) to[i] = 0.7 * from[i];
#pragma omp target parallel for nowait depend(inout : total)
    for (int i = 0; i < n; i++) to[i] += wet[i];
    for (int i = 0; i < 3; i++) wide[neighbour[n - i]] += 1;
#pragma omp taskwait
    break;
  default:
    snprintf(text, sizeof text, "%d", n);
    taken = strlen(text);
  }
  total += sum + largest + taken + to[n / 2];
}

int main(int argc, char **argv) {
  seed = atoi(argv[argc - 1]);
  int order[KINDS], n = MOST / 3 + draw(MOST / 3), period = 2 + draw(2);
  for (int i = 0; i < MOST; i++) {
    neighbour[i] = draw(MOST);
    wet[i] = draw(4) > 0;
    levels[0][i] = 1 + draw(100);
  }
  for (int i = 0; i < KINDS; i++) {
    int place = draw(i + 1);
    order[i] = place < i ? order[place] : i;
    order[place] = i;
  }
  int index_step = 14 + draw(14), branch_step = 14 + draw(14), size_step = 20 + draw(8);
  for (int step = 0; step < STEPS; step++) {
    if (step == index_step) neighbour[draw(n)] = draw(MOST);
    if (step == branch_step) wet[draw(n)] ^= 1;
    if (step == size_step) n += 1 + draw(9);
    for (int i = 0; i < KINDS; i++) run(order[i], n, levels[step % period], levels[(step + 1) % period]);
    if (step % 10 == 9) printf("%a %a\n", total, omp_get_wtime());
  }
}

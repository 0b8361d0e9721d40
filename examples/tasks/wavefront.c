// Gauss-Seidel sweeps over tiles, as a task graph that is recorded once. The
// MPE lets each sweep start, and looks at the result while the CPEs stand by.
#include <stdio.h>
#include <swrun_tasks.h>

enum { TILES = 8, TILE = 16, N = TILES * TILE + 2, SWEEPS = 5 };

static double grid[N][N], serial[N][N], corner[SWEEPS];
static swrun_handle go, done;

static void relax(double u[N][N], int top, int left, int size) {
  for (int i = top; i < top + size; i++)
    for (int j = left; j < left + size; j++) u[i][j] = 0.25 * (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1]);
}

static void create_sweep(void) {
  static char tile[TILES + 1][TILES + 1];
  for (int i = 1; i <= TILES; i++)
    for (int j = 1; j <= TILES; j++) {
      if (i == 1 && j == 1) swrun_attach(go);
      if (i == TILES && j == TILES) swrun_notify(done);
#pragma omp task depend(in : tile[i - 1][j], tile[i][j - 1]) depend(out : tile[i][j])
      relax(grid, 1 + (i - 1) * TILE, 1 + (j - 1) * TILE, TILE);
    }
}

static void conduct(void *corners) {
  for (int sweep = 0; sweep < SWEEPS; sweep++) {
    swrun_fulfil(go);
    swrun_await(done);
    swrun_rearm(done);
    ((double *)corners)[sweep] = grid[1][1];
  }
}

int main(int argc, char **argv) {
  for (int j = 0; j < N; j++) grid[0][j] = serial[0][j] = 1;
  swrun_handle sweep = swrun_graph("sweep");
  go = swrun_event("go");
  done = swrun_event("done");

  swrun_meanwhile(conduct, corner);
#pragma omp target parallel
#pragma omp master
  for (int i = 0; i < SWEEPS; i++) {
    if (swrun_graph_begin(sweep)) create_sweep();
    swrun_graph_end(sweep);
  }
  if (argc > 1) swrun_graph_dot(sweep, argv[1]);

  int wrong = 0;
  for (int i = 0; i < SWEEPS; i++) {
    relax(serial, 1, 1, N - 2);
    wrong += corner[i] != serial[1][1];
  }
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++) wrong += grid[i][j] != serial[i][j];
  puts(wrong ? "wrong" : "ok");
  return wrong > 0;
}

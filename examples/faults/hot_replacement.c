// Solves Ax = b as HPL does, by LU with partial pivoting, and survives the failure of any one rank.
//
//   swrun run --ranks 4 --kill 1@0.001 examples/faults/hot_replacement.c
//
// Blocks of columns are dealt over all ranks but the last, which holds their sum. Row operations keep it the
// sum. If a rank fails, the sum takes the place of its columns at once, and nothing is computed again. What is
// then solved is (AT)y = b, where T adds the other ranks' columns to the lost ones. At the end, x = Ty.
#include <float.h>
#include <math.h>
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

enum { NB = 8, NOBODY = -1 }; // NB is the width of a block

static int n, width;      // of the matrix, and of each rank's share
static int holders, rank; // the ranks from 0 to holders - 1 begin with columns
static double *a, *b;     // a is this rank's columns, one after another; every rank has all of b

static MPI_Comm living;
static int lost = NOBODY;
static int replaced_from; // the first of the lost rank's columns that had not been factored

static double entry(int row, int column) { // column n is b
  uint64_t z = ((uint64_t)row << 32 | column) * 0x9e3779b97f4a7c15 + 1;
  z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
  z = (z ^ z >> 27) * 0x94d049bb133111eb;
  return (z >> 11) * 0x1p-53 - 0.5;
}

static int global_column(int holder, int local) { return (local / NB * holders + holder) * NB + local % NB; }
static int local_column(int global) { return global / NB / holders * NB + global % NB; }
static int first_holder(int global) { return global / NB % holders; }

// The rank in `living` that has a column now.
static int owner(int global) {
  int holder = first_holder(global) == lost ? holders : first_holder(global);
  return holder - (lost != NOBODY && holder > lost);
}

static int own_place(void) { return rank - (lost != NOBODY && rank > lost); }

// How many of a holder's columns lie before a global one.
static int columns_before(int holder, int global) {
  int local = 0;
  while (local < width && global_column(holder, local) < global) local += NB;
  return local;
}

// Returns whether a step has worked on all ranks. If not, they regroup, with that many columns factored.
static int all_well(int error, int factored) {
  int well = error == MPI_SUCCESS;
  if (MPIX_Comm_agree(living, &well) == MPI_SUCCESS && well) return 1;
  MPI_Group failed, world;
  int count;
  MPIX_Comm_shrink(living, &living);
  MPIX_Comm_failure_ack(MPI_COMM_WORLD);
  MPIX_Comm_failure_get_acked(MPI_COMM_WORLD, &failed);
  MPI_Group_size(failed, &count);
  if (count != 1) {
    fprintf(stderr, "one checksum cannot stand for %d ranks\n", count);
    MPI_Abort(living, 1);
  }
  MPI_Comm_group(MPI_COMM_WORLD, &world);
  MPI_Group_translate_ranks(failed, 1, (int[]){0}, world, &lost);
  replaced_from = lost == holders ? width : columns_before(lost, factored);
  return 0;
}

// A panel is a factored block of columns, and then its pivots. Its owner's own columns stay as they are.
static void factor_panel(double *panel, int k) {
  double *pivots = panel + NB * n;
  memcpy(panel, a + local_column(k) * n, NB * n * sizeof *a);
  for (int j = 0; j < NB; j++) {
    double *column = panel + j * n;
    int row = k + j, pivot = row;
    for (int i = row; i < n; i++)
      if (fabs(column[i]) > fabs(column[pivot])) pivot = i;
    pivots[j] = pivot;
    for (double *other = column; other < pivots; other += n) {
      double top = other[pivot];
      other[pivot] = other[row];
      other[row] = top;
    }
    for (int i = row + 1; i < n; i++) column[i] /= column[row];
    for (double *other = column + n; other < pivots; other += n)
      for (int i = row + 1; i < n; i++) other[i] -= column[i] * other[row];
  }
}

#pragma omp declare target
static void eliminate(double *column, const double *panel, int k, int n) {
  for (int j = 0; j < NB; j++) {
    int row = k + j, pivot = panel[NB * n + j];
    double top = column[pivot];
    column[pivot] = column[row];
    column[row] = top;
    for (int i = row + 1; i < n; i++) column[i] -= panel[j * n + i] * top;
  }
}
#pragma omp end declare target

// The cycle of blocks that holds the panel is updated whole, so that the last rank's stays their sum.
static void update(const double *panel, int k) {
  double *columns = a;
  int rows = n, from = local_column(k), to = width;
#pragma omp target teams distribute parallel for
  for (int j = from; j <= to; j++) eliminate(columns + j * rows, panel, k, rows); // the last is b
}

static void factor(void) {
  int size = NB * n + NB;
  double *panel = malloc(size * sizeof *panel);
  for (int k = 0; k < n;) {
    if (owner(k) == own_place()) factor_panel(panel, k);
    if (!all_well(MPI_Bcast(panel, size, MPI_DOUBLE, owner(k), living), k)) continue;
    update(panel, k);
    k += NB;
  }
  free(panel);
}

// Gives the last rank the lost columns that were factored already: their sum, less the others.
static int recover(double *u) {
  int size = lost == NOBODY || lost == holders ? 0 : replaced_from * n;
  memcpy(u, a, width * n * sizeof *u);
  if (size == 0) return MPI_SUCCESS;
  if (rank != holders) return MPI_Reduce(a, NULL, size, MPI_DOUBLE, MPI_SUM, holders - 1, living);
  for (int i = 0; i < size; i++) u[i] = -u[i];
  int error = MPI_Reduce(MPI_IN_PLACE, u, size, MPI_DOUBLE, MPI_SUM, holders - 1, living);
  for (int i = 0; i < size; i++) u[i] = -u[i];
  return error;
}

// Back substitution changes neither a nor b, so after a failure it simply starts again.
static int substitute(double *u, double *x) {
  int error = recover(u);
  memcpy(x, b, n * sizeof *x);
  for (int k = n - NB; k >= 0; k -= NB) {
    for (int j = k + NB - 1; j >= k && owner(k) == own_place(); j--) {
      const double *column = u + local_column(j) * n;
      x[j] /= column[j];
      for (int i = 0; i < j; i++) x[i] -= column[i] * x[j];
    }
    error |= MPI_Bcast(x, k + NB, MPI_DOUBLE, owner(k), living);
  }
  for (int local = replaced_from; lost != NOBODY && local < width; local++)
    for (int holder = 0; holder < holders; holder++)
      if (holder != lost) x[global_column(holder, local)] += x[global_column(lost, local)];
  return error;
}

// HPL's test, against the matrix as it was first made. It must be below 16.
static double scaled_residual(const double *x) {
  double residual = 0, norm_a = 0, norm_x = 0, norm_b = 0;
  for (int i = 0; i < n; i++) {
    double sum = -entry(i, n), row = 0;
    for (int j = 0; j < n; j++) {
      sum += entry(i, j) * x[j];
      row += fabs(entry(i, j));
    }
    if (isnan(sum)) return INFINITY;
    residual = fmax(residual, fabs(sum));
    norm_a = fmax(norm_a, row);
    norm_x = fmax(norm_x, fabs(x[i]));
    norm_b = fmax(norm_b, fabs(entry(i, n)));
  }
  return residual / (DBL_EPSILON / 2 * (norm_a * norm_x + norm_b) * n);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_set_errhandler(living = MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_rank(living, &rank);
  MPI_Comm_size(living, &holders);
  int wanted = argc > 1 ? atoi(argv[1]) : 96;
  if (--holders < 1 || wanted < 1 || wanted > 20000) {
    if (rank == 0) fprintf(stderr, "this needs at least 2 ranks, and a size from 1 to 20000\n");
    MPI_Finalize();
    return 2;
  }
  width = (wanted + holders * NB - 1) / (holders * NB) * NB;
  n = width * holders;
  a = calloc((width + 1) * n, sizeof *a);
  b = a + width * n;
  for (int holder = 0; holder < holders; holder++)
    for (int j = 0; j < width && (rank == holder || rank == holders); j++)
      for (int i = 0; i < n; i++) a[j * n + i] += entry(i, global_column(holder, j));
  for (int i = 0; i < n; i++) b[i] = entry(i, n);

  factor();
  double *u = malloc(width * n * sizeof *u), *x = malloc(n * sizeof *x);
  while (!all_well(substitute(u, x), n)) {}

  // If the rank that reports fails, it may not have got that far, so the next one reports.
  double residual = scaled_residual(x);
  int reporter;
  do {
    reporter = lost == 0;
    if (rank != reporter) continue;
    if (lost != NOBODY) printf("rank %d failed; the checksum replaced %d columns\n", lost, width - replaced_from);
    printf("n = %d, scaled residual %.3f: %s\n", n, residual, residual < 16 ? "PASSED" : "FAILED");
  } while (!all_well(MPI_SUCCESS, n) && lost == reporter);
  MPI_Finalize();
  return residual >= 16;
}

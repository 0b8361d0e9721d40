// The argument names the library work to do.
#include <cblas.h>
#include <fftw3.h>
#include <netcdf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <swrun.h>

enum { N = 128, COUNT = 1000 };
static double a[N * N], b[N * N], c[N * N];
static int keys[50000];
void *volatile kept;
int (*volatile draw)(void) = rand;

void dgesv_(int *n, int *columns, double *a, int *lda, int *pivots, double *b, int *ldb, int *info);
void dsyev_(char *job, char *half, int *n, double *a, int *lda, double *values, double *work, int *room, int *info);

static int compare(const void *x, const void *y) {
  int left = *(const int *)x, right = *(const int *)y;
  return left < right ? -1 : left > right;
}

static void standard(void) {
  char text[64];
  for (int i = 0; i < COUNT; i++) {
    snprintf(text, sizeof text, "%4d%% %8.3f", i, i * 0.5);
    kept = malloc(24);
    free(kept);
    keys[i] = draw();
  }
  FILE *file = fopen("data", "w");
  fwrite(a, sizeof *a, N * N, file);
  fclose(file);
}

static void sort(void) {
  for (int i = 0; i < 50000; i++) keys[i] = rand() % 10000000;
  swrun_start();
  qsort(keys, 50000, sizeof *keys, compare);
}

static void packages(void) {
  int n = N, one = 1, query = -1, info;
  for (int i = 0; i < N; i++) a[i * N + i] = 1;
  cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, N, N, N, 1, a, N, b, N, 0, c, N);
  dsyev_("V", "U", &n, a, &n, b, c, &query, &info);
  dgesv_(&n, &one, a, &n, keys, b, &n, &info);

  fftw_plan plan = fftw_plan_dft_1d(4096, (fftw_complex *)b, (fftw_complex *)c, FFTW_FORWARD, FFTW_ESTIMATE);
  for (int i = 0; i < 99; i++) fftw_execute(plan);

  int file, dimensions[2], variable;
  nc_create("data.nc", NC_NETCDF4, &file);
  nc_def_dim(file, "time", NC_UNLIMITED, &dimensions[0]);
  nc_def_dim(file, "x", N * N, &dimensions[1]);
  nc_def_var(file, "v", NC_FLOAT, 2, dimensions, &variable);
  nc_def_var_deflate(file, variable, 1, 1, 1);
  for (size_t step = 0; step < 20; step++)
    nc_put_vara_double(file, variable, (size_t[]){step, 0}, (size_t[]){1, N * N}, a);
  nc_close(file);
}

int main(int argc, char **argv) {
  if (argc < 2) return 1;
  if (!strcmp(argv[1], "standard")) standard();
  if (!strcmp(argv[1], "sort")) sort();
  if (!strcmp(argv[1], "packages")) packages();
}

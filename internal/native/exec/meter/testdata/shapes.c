/* One CPE reads an array in each of the ways in shapes.h, while another writes
   each element from a line of its own. The program then prints what was read. */
#include <omp.h>
#include <stdio.h>

enum { N = 150 };
double a[N], total;
int pick[N], length = N, stride = 7;

__attribute__((noinline)) static double half(double x) { return x / 2; }

/* The accesses name no variable, or their races would fold into one finding. */
__attribute__((const, noipa)) static double *array(void) { return a; }

static void read_all(int n, int step) {
  double sum = 0;
#define A(i) array()[i]
#define SHAPE(...) __VA_ARGS__; __asm__ volatile("" ::: "memory");
#include "shapes.h"
  total = sum;
}

static void print_all(int n, int step) {
  double sum = 0;
#undef A
#define A(i) (printf("%d %d\n", __LINE__, i), 0.0)
#include "shapes.h"
}

int main(void) {
  for (int i = 0; i < N; i++) pick[i] = (i * 37 + 11) % N;
#pragma omp target parallel num_threads(2)
  if (omp_get_thread_num() == 0) {
    read_all(length, stride);
  } else {
#include "writes.h"
  }
  print_all(length, stride);
}

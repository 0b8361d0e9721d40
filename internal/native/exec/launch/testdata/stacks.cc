// Calls that a profile has to tell apart. The program appends its input to a file.
#include <algorithm>
#include <cstdio>

static double a[1 << 14];

static inline double sum(int n) {
  double s = 0;
  for (int i = 0; i < n; i++) // @loop
    s += a[i] * a[i];
  return s;
}

__attribute__((noipa)) double leaf(int n) {
  return sum(n); // @inlined
}

__attribute__((noipa)) void thrower(int n) {
  if (leaf(n) >= 0) // @doomed
    throw 1;
}

int main() {
  double s = 0;
#pragma omp target teams distribute parallel for reduction(+ : s)
  for (int i = 0; i < 64; i++)
    s += leaf(100); // @offloaded
  s += leaf(3000); // @first
  try {
    thrower(2000); // @throws
  } catch (int) {
    s += leaf(1000); // @caught
  }
  std::sort(a, a + 1000); // @sorts
  FILE *log = fopen("log", "a");
  fprintf(log, "%c", getchar());
  puts("done");
  return fclose(log) + int(s);
}

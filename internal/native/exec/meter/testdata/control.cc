// Every way that control or an address can be irregular. Each part adds to a sum that is known.
#include <complex>
#include <csetjmp>
#include <cstdarg>
#include <cstdio>

typedef double four __attribute__((vector_size(32)));
struct Flags { unsigned low : 3, high : 11; };
struct Large { double part[100]; };
int n = 100, values[100];
Flags flags[100];
four vectors[100];
std::jmp_buf back;

#define APART __attribute__((noinline))
APART int checked(int i) { return i == 70 ? throw i : values[i]; }
APART void leap(int i) { if (i == 30) std::longjmp(back, 1); }
APART Large doubled(Large x) { for (double &part : x.part) part *= 2; return x; }
APART long depth(int i) { return i ? (depth(i - 1) + values[i % 100]) % 1000003 : 0; }

APART long added(int count, ...) {
  va_list list;
  va_start(list, count);
  long sum = 0;
  while (count--) sum += va_arg(list, int);
  va_end(list);
  return sum;
}

APART long thrown() {
  long sum = 0;
  try { for (int i = 0; i < n; i++) sum += checked(i); } catch (int at) { sum += at; }
  return sum;
}

APART long leapt() {
  volatile long sum = 0;
  if (!setjmp(back)) for (int *p = values; p < values + n; p++) sum = sum + *p, leap(*p);
  return sum;
}

APART long tangled() {
  static void *const to[] = {&&even, &&odd};
  long sum = 0;
  int i = 0;
  if (n % 2) goto odd;
even:
  sum += values[i++];
odd:
  sum += values[i++];
  if (i < n - 1) goto *to[values[i] % 2];
  return sum;
}

int main() {
  int local[n];
  std::complex<double> turn(1, 0);
  Large large{};
  for (int i = 0; i < n; i++) values[i] = local[i] = i, flags[i].high = i, vectors[i] += 1.0 * i, large.part[i] = i;
  long sum = 0;
  for (int i = 0; i < n; i++) sum += flags[i].high + flags[i].low + local[n - 1 - i] + vectors[i][i % 4], turn *= std::complex<double>(0, 1);
  std::printf("%ld %g %g %ld %ld %ld %ld %ld\n", sum, turn.real(), doubled(large).part[9], depth(50000), added(3, 1, 2, 3), thrown(), leapt(), tangled());
}

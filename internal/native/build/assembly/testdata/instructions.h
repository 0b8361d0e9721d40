/* Each instruction against the C that means the same. */
#include <math.h>
#include <simd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if defined __sw_slave__ && __SWRUN_GENERATION__ != 1
enum { LANES = 8 };
typedef doublev8 doubles;
typedef floatv8 floats;
typedef intv16 ints;
#else
enum { LANES = 4 };
typedef doublev4 doubles;
typedef floatv4 floats;
typedef intv8 ints;
#endif
#define TRUTH (__SWRUN_GENERATION__ == 1 ? 2 : 1)

static int checks;
static __attribute__((noinline)) void expect(int holds, const char *what) {
  checks++;
  if (!holds) printf("wrong: %s\n", what);
}
static __attribute__((noinline)) void expect_bytes(const void *a, const void *b, int bytes, const char *what) {
  expect(!memcmp(a, b, bytes), what);
}

#define SCALAR(T, text, want)                                \
  {                                                          \
    T r;                                                     \
    __asm__(text ", %0" : "=r"(r) : "r"(a), "r"(b), "r"(c)); \
    expect(r == (T)(want), text);                            \
  }
#define WORD(text, want) SCALAR(long, text, want)

static __attribute__((noipa)) void integers(long a, long b, long c) {
  unsigned long u = a, v = b;
  WORD("addw %1, %2", (int)(u + v)) WORD("subl %1, 200", a - 200) WORD("s4addl %1, %2", 4 * u + v)
  WORD("s8subw %1, %2", (int)(8 * u - v)) WORD("mulw %1, %2", (int)(u * v)) WORD("mull %1, %2", u * v)
  WORD("umulh %1, %2", (unsigned __int128)u * v >> 64) WORD("cmplt %1, %2", a < b) WORD("cmpule %1, %2", u <= v)
  WORD("bic %1, %2", a & ~b) WORD("eqv %1, %2", ~(a ^ b)) WORD("ornot %1, %2", a | ~b) WORD("sra %1, %3", a >> c)
  WORD("srl %1, %3", u >> c) WORD("sll %1, 2*(1+2)", u << 6) WORD("zapnot %1, 0x0d", u & 0xffff00ff)
  WORD("zap %1, 1", u & ~0xfful) WORD("sextb %1", (signed char)a) WORD("ctpop %1", __builtin_popcountl(u))
  WORD("ctlz $31", 64) WORD("cttz %2", __builtin_ctzl(v)) WORD("selge %1, %2, %3", a >= 0 ? b : c)
  WORD("sellbs %3, %1, 7", c & 1 ? a : 7) WORD("extlh %1, %3", (unsigned short)(u >> 8 * c))
  WORD("inslb %1, %3", (u & 255) << 8 * c) WORD("masklw %1, %3", u & ~(0xfffffffful << 8 * c))
  WORD("exthl %1, %3", u << (64 - 8 * c)) WORD("inshl %1, %3", u >> (64 - 8 * c)) WORD("cmpgeb %1, %1", 255)
  WORD("ldih $1, -2(%2); ldi $1, 5($1); mov $1", b - 2 * 65536 + 5)
  WORD("clr $1; mov %3, $2; 1: addl $1, $2, $1; subl $2, 1, $2; bgt $2, 1b; mov $1", c * (c + 1) / 2)
  WORD("clr $1\n.rept 3\naddl $1, %2, $1\n.endr\nmov $1", 3 * v)
  WORD("ldi $sp, -16($sp); stl %1, 8($sp); ldhu $1, 10($sp); ldi $sp, 16($sp); mov $1", (unsigned short)(u >> 16))
}

static __attribute__((noipa)) void reals(double a, double b, double c) {
  SCALAR(double, "fsubd %1, %2", a - b) SCALAR(double, "fdivd %1, %2", a / b) SCALAR(double, "fsqrtd %2", sqrt(b))
  SCALAR(double, "fmsd %1, %2, %3", fma(a, b, -c)) SCALAR(double, "fnmad %1, %2, %3", fma(-a, b, c))
  SCALAR(float, "fmuls %1, %2", (float)a * (float)b) SCALAR(double, "fcvtds %1", (float)a)
  SCALAR(double, "fcpysn %1, %2", copysign(b, -a)) SCALAR(double, "fcmplt %1, %2", a < b ? TRUTH : 0)
  SCALAR(double, "fsellt %1, %2, %3", a < 0 ? b : c) SCALAR(long, "fcvtdl_z %1", a)
  SCALAR(double, "fcvtdl_n %1, $f1; fcvtld $f1", floor(a))
  SCALAR(double, "fmov %2, $f1; fblt %1, 1f; fmov %3, $f1; 1: fmov $f1", a < 0 ? b : c)
}

#define VECTOR(T, text, want)                                                  \
  {                                                                            \
    T r;                                                                       \
    __typeof__(r[0]) lanes[sizeof r / sizeof r[0]];                            \
    __asm__(text ", %0" : "=f"(r) : "f"(*x), "f"(*y), "f"(*z), "r"(a));        \
    for (unsigned i = 0; i < sizeof r / sizeof r[0]; i++) lanes[i] = (want);   \
    expect_bytes(&r, lanes, sizeof r, text);                                   \
  }
#define LANES_OF(T) T *x = (T *)a, *y = (T *)b, *z = (T *)c

static __attribute__((noipa)) void double_lanes(double *a, double *b, double *c) {
  LANES_OF(doubles);
  VECTOR(doubles, "vaddd %1, %2", a[i] + b[i]) VECTOR(doubles, "vnmsd %1, %2, %3", fma(-a[i], b[i], -c[i]))
  VECTOR(doubles, "vsqrtd %2", sqrt(b[i])) VECTOR(doubles, "vcpys %1, %2", copysign(b[i], a[i]))
  VECTOR(doubles, "vfcmple %1, %3", a[i] <= c[i] ? TRUTH : 0) VECTOR(doubles, "vsellt %1, %2, %3", a[i] < 0 ? b[i] : c[i])
  VECTOR(doubles, "vextf %1, 2, $f1; vinsf $f1, %2, 1", i == 1 ? a[2] : b[i])
  VECTOR(doubles, "ldde $f1, 8(%4); vmuld $f1, %2", a[1] * b[i])
  VECTOR(doubles, "vfmov %1, $f1; fmov %2, $f1; vfmov $f1", i ? a[i] : b[0]) /* a scalar leaves the other lanes */
#if defined __sw_slave__ && __SWRUN_GENERATION__ == 1
  VECTOR(doubles, "vshff %1, %2, 0x4e", i < 2 ? b[i + 2] : a[i - 2])
  VECTOR(doubles, "sllow %1, 64", i ? a[i - 1] : 0)
#endif
}

static __attribute__((noipa)) void float_lanes(float *a, float *b, float *c) {
  LANES_OF(floats);
  VECTOR(floats, "vmas %1, %2, %3", fmaf(a[i], b[i], c[i])) VECTOR(floats, "vdivs %1, %2", a[i] / b[i])
  VECTOR(floats, "vlds $f1, 0(%4); vmuld $f1, %2", (double)a[i] * b[i]) /* a register holds floats as doubles */
}

static __attribute__((noipa)) void integer_lanes(int *a, int *b, int *c) {
  LANES_OF(ints);
  VECTOR(ints, "vaddw %1, 3", a[i] + 3) VECTOR(ints, "vbicw %1, %2", a[i] & ~b[i])
  VECTOR(ints, "vcmpltw %1, %3", a[i] < c[i]) VECTOR(ints, "vsraw %1, 2", a[i] >> 2)
  VECTOR(ints, "vsellew %1, %2, %3", a[i] <= 0 ? b[i] : c[i])
  unsigned __int128 picks = 0;
  int bits = LANES == 8 ? 5 : 4;
  for (int i = 0; i < 2 * LANES; i++) picks |= (unsigned __int128)(4 * LANES - 1 - 2 * i) << bits * i;
  memcpy(c, &picks, sizeof picks);
  VECTOR(ints, "vshfw %1, %2, %3", i < LANES ? b[2 * LANES - 1 - 2 * i] : a[4 * LANES - 1 - 2 * i])
#ifdef __sw_slave__
  VECTOR(ints, "vextw %1, 5, $1; vinsw $1, %2, 2", i == 2 ? a[5] : b[i])
#endif
}

/* Numbered registers and labels last from one statement to the next, and variables may be given one. */
static __attribute__((noipa)) void fixed_registers(int n) {
  register long sum __asm__("$9") = 100;
  __asm__ volatile("mov %0, $1" : : "r"(n));
  __asm__ volatile("again: addl $9, $1, $9");
  __asm__ volatile("subl $1, 1, $1");
  __asm__ volatile("bne $1, again");
  expect(sum == 100 + n * (n + 1) / 2, "fixed registers");
}

long weigh(int a, long b, long c, long d, long e, long f, long g, int h);
double mix(int count, double scale, const double *values, float bias);
doubles twice(doubles value);
long relay(long value);
int triple(long value) { return -3 * value; }

static void check_all(const char *core) {
  double d[3][LANES] __attribute__((aligned(64)));
  float f[3][LANES] __attribute__((aligned(64)));
  int w[3][2 * LANES] __attribute__((aligned(64)));
  for (int i = 0; i < 2 * LANES; i++) w[0][i] = 37 * i - 100, w[1][i] = 5 * i + 1, w[2][i] = 60 - 11 * i;
  for (int i = 0; i < 3 * LANES; i++) f[i / LANES][i % LANES] = d[i / LANES][i % LANES] = w[i / LANES][i % LANES] / 7.0;
  checks = 0;
  integers(0xfedcba9876543281, 0x7fffff28, 3);
  reals(-2.7, 1.1, 0.3);
  double_lanes(d[0], d[1], d[2]);
  float_lanes(f[0], f[1], f[2]);
  integer_lanes(w[0], w[1], w[2]);
  fixed_registers(5);

  expect(weigh(-1, 2, 3, 4, 5, 6, 7, -8) == -1 + 2 + 3 + 4 + 5 + 6 + 4 * 7 + 8 * -8, "arguments on the stack");
  expect(mix(2, 0.5, d[1], 0.25f) == sqrt(fma(0.5, d[1][1], fma(0.5, d[1][0], 0.25))), "mixed arguments");
  doubles doubled = twice(*(doubles *)d[0]), sum = *(doubles *)d[0] + *(doubles *)d[0];
  expect_bytes(&doubled, &sum, sizeof sum, "a vector by value");
  expect(relay(5) == labs(-3 * (5 + 22)) + 1, "calls and data");
  printf("%s: %d checks\n", core, checks);
}

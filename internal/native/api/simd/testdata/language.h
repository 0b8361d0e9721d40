/* Conversions, loads and stores, as programs write them. */
#define DOUBLES(vector, lane) EXPECT(doubles, double, vector, lane)
#define FLOATS(vector, lane) EXPECT(floats, float, vector, lane)

typedef double real;
static doubles filled_at_start = 2.5, minus_zero = -0.0;

static doubles as_given(int unused, doubles v) { return unused ? -v : v; }
static double first(doubles v) { return v[0]; }
static double lowest(doubles v) { return v; }
static double twice(double x) { return 2 * x; }
static doubles from_scalar(real x) {
  if (x > 0)
    return (x + 1);
  return x < -1 ? x * 2 : 0;
}

static void check_conversions(void) {
  REALS(doubles, double)
  INPUT(floats, float, f, REAL(i + 1))
  INPUT(ints, int, w, WORD(i))
  const real *p = a;
  long n = 0;
  doubles zero = 0, x = a[0] + 1, y = n ? 1 : 2, (*indirect)(int, doubles) = as_given;
  struct { int tag; doubles v; } record = {1, {1, 2}};
  volatile doubles kept = 4;

  DOUBLES(filled_at_start, 2.5) DOUBLES(minus_zero, -0.0) DOUBLES(zero, 0) DOUBLES(x, a[0] + 1) DOUBLES(y, 2)
  DOUBLES(record.v, i < 2 ? i + 1 : 0)
  x = y = record.v = ++n, kept = 5;
  DOUBLES(x + y + record.v + (doubles)kept, 8)
  n ? x = 3 : y;
  DOUBLES(x, 3)
  x = (doubles)n++;
  DOUBLES(x + n, 3)
  DOUBLES(as_given(0, (a[0] + 1) * 2), (a[0] + 1) * 2)
  DOUBLES(as_given(first(0), (first(first(a[1])))), a[1])
  DOUBLES((*indirect)(1, 3), -3)
  DOUBLES(from_scalar(a[0]) + from_scalar(a[1]), a[0] + 1 + a[1] * 2)

  DOUBLES((doubles)vf, f[i])
  FLOATS((floats)va, a[i])
  DOUBLES(vf * va - vf, f[i] * a[i] - f[i])
  FLOATS(0.1 * vf + a[0], 0.1f * f[i] + (float)a[0])
  FLOATS(vf * (real)-*p - *p / 2, f[i] * (float)-a[0] - (float)(a[0] / 2))
  FLOATS(p[1] * p[0] / (vf + 20), (float)(a[1] * a[0]) / (f[i] + 20))
  floats g = va;
  if (n) g *= a[0] + 1; else g = 0;
  g += vb, x = g;
  DOUBLES(x, (float)((float)a[i] * (float)(a[0] + 1) + (float)b[i]))
  naturals u = vw;
  EXPECT(naturals, unsigned, u >> 3, (unsigned)w[i] >> 3)
  EXPECT(ints, int, vw >> 3, w[i] >> 3)
  DOUBLES((doubles)(ints)va, a[i])

  double low = va * 2;
  int word;
  word = vw + 1;
  EXPECT_SCALAR(double, low + word + (double)vb + (int)va, 2 * a[0] + w[0] + 1 + b[0] + (int)a[0])
  EXPECT_SCALAR(double, twice(vb) + lowest(vb), 3 * b[0])
}

static void check_memory(void) {
  static double row[32] __attribute__((aligned(64)));
  enum { LANES = sizeof(doubles) / sizeof(double) };
  doubles v;
  ints bits;
  for (int i = 0; i < COUNT(row); i++) row[i] = i;
  simd_load(v, row + LANES)
  DOUBLES(v, LANES + i)
  simd_loadu(v, (void *)(row + 1));
  simd_store(v * 2, &row[2 * LANES]);
  DOUBLES(((doubles *)row)[2], 2 * (i + 1))
  simd_load(bits, row);
  simd_storeu(bits, row + 3);
  EXPECT_SCALAR(double, row[4], 1)
#if !SECOND_CHIP || defined __sw_host__
  simd_loade(v, &row[5]);
  DOUBLES(v, 2)
#endif
#if SECOND_CHIP
  simd_load_u(v, row + 3 * LANES + 3);
  DOUBLES(v, 3 * LANES + i)
  simd_store_u(v, row + 1);
  EXPECT_SCALAR(double, row[LANES == 8], 3 * LANES) /* only the MPE rounds down */
#endif
}

static void check_all(const char *side) {
  check_operations(), check_conversions(), check_memory();
  printf("%s: %d checks\n", side, checks);
}

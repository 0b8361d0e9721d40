package simd_test

import (
	"testing"

	"github.com/swrun/swrun/internal/testkit/nativetest"
	"github.com/swrun/swrun/record"
)

const plainLoops = `#include <math.h>
enum { N = 96 };
double a[N][N], b[N][N], c[N][N];
int main(void) {
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++) a[i][j] = pow(b[i][j], 2) + c[i][j];
  for (int i = 0; i < 4; i++)
    for (int j = 0; j < N; j++)
      for (int k = 0; k < N; k++) c[i][j] += a[i][k] * b[j][k];
  return c[1][1] != 0;
}
`

func TestWhatTheVendorsCompilersDoComesFromTheFlagsAndTheChipFile(t *testing.T) {
	t.Parallel()
	dir := nativetest.Dir(t, map[string]string{"loops.c": plainLoops})
	run := func(builtFor, runOn string, flags ...string) *record.Record {
		build := []string{"cc", "--chip=" + builtFor, "loops.c", "-o", "loops", "-lm"}
		nativetest.Swrun(t, dir, append(build, flags...)...)
		_, rec := nativetest.Simulate(t, dir, "run", "--chip", runOn, "./loops")
		return rec
	}
	lanes := func(r *record.Record) (most int) {
		for _, loop := range r.Loops {
			most = max(most, loop.Lanes)
		}
		return most
	}
	plain := run(pro, pro, "-O3")
	if vector := run(pro, pro, "-O3", "-msimd"); lanes(plain) != 1 || lanes(vector) != 4 {
		t.Errorf("%d lanes without -msimd, and %d with it", lanes(plain), lanes(vector))
	}
	if bare, second := run(pro, pro).Seconds, run(pro, pro, "-O2").Seconds; bare != second {
		t.Errorf("%v s with no -O, and %v s at -O2", bare, second)
	}
	if got := run(taihuLight, pro, "-O3").Seconds; got != plain.Seconds {
		t.Errorf("%v s if built for the other chip, and %v s for this one", got, plain.Seconds)
	}
	if got, want := run(pro, taihuLight, "-O3").Seconds, run(taihuLight, taihuLight, "-O3").Seconds; got != want {
		t.Errorf("on the first chip, %v s if built for the other, and %v s for this one", got, want)
	}
}

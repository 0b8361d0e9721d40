package simd_test

import (
	"math"
	"path/filepath"
	"testing"

	"github.com/swrun/swrun/internal/testkit/nativetest"
)

// BenchmarkTiledSlowdown reports the CPU time of simulating each DMA-tiled kernel,
// checks on, as a multiple of that of plain loops which stock GCC has vectorised.
// Both are whole processes, and the least of their runs.
func BenchmarkTiledSlowdown(b *testing.B) {
	tiled, plain := build(b, pro, "-O3", "speed/main.c", "speed/tiled.c"), filepath.Join(b.TempDir(), "plain")
	measure(b, "gcc", "-O3", "speed/main.c", "speed/plain.c", "-o", plain)
	for _, kernel := range []string{"product", "stencil", "axpy", "overlapped"} {
		b.Run(kernel, func(b *testing.B) {
			native, simulated := math.Inf(1), math.Inf(1)
			for b.Loop() {
				want, seconds := measure(b, plain, kernel)
				native = min(native, seconds)
				got, seconds := measure(b, "swrun", "run", tiled, "--", kernel)
				simulated = min(simulated, seconds)
				if got != want {
					b.Fatalf("the CPEs' sum is %s, and the plain loops' %s", got, want)
				}
			}
			b.ReportMetric(native*1e9, "ns/op")
			b.ReportMetric(simulated/native, "x-native")
		})
	}
}

func measure(b *testing.B, name string, args ...string) (output string, seconds float64) {
	cmd := nativetest.Command(b, "testdata", name, args...)
	result := nativetest.Finish(b, cmd)
	if result.Status != 0 {
		b.Fatal(result)
	}
	return result.Stdout, (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()
}

package mpi_test

import (
	"syscall"
	"testing"

	"github.com/swrun/swrun/internal/testkit/nativetest"
)

// BenchmarkMemoryOfARank reports the peak resident memory of the largest of 6
// ranks that have next to no data, with all the pages that they share.
func BenchmarkMemoryOfARank(b *testing.B) {
	program := compile(b, "mpixfort.py", shallowWater)
	for b.Loop() {
		cmd := nativetest.Command(b, b.TempDir(), "swrun", "run", "--ranks=6", program, "--", "64", "48", "30")
		succeed(b, nativetest.Finish(b, cmd))
		b.ReportMetric(float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)/1024, "MB")
	}
}

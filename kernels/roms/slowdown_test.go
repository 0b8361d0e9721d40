package roms

import (
	"testing"

	"github.com/swrun/swrun/internal/testkit/slowdown"
	"github.com/swrun/swrun/workload"
)

func BenchmarkSlowdown(b *testing.B) {
	for _, size := range []workload.Size{workload.Small, workload.Medium} {
		b.Run(string(size), func(b *testing.B) {
			slowdown.Benchmark(b, Workload(), workload.Config{Size: size, Options: map[string]string{"steps": "2"}})
		})
	}
}

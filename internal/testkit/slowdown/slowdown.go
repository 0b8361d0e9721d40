// Package slowdown measures what simulating a workload costs the host.
package slowdown

import (
	"maps"
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/swrun/swrun/workload"
)

// Benchmark reports, for each offloaded kernel and as their geometric mean, the
// host time of simulating it on one thread with checks on and no reuse, over that of
// the same arithmetic as plain Go loops. Each time is the least over the iterations.
func Benchmark(b *testing.B, w workload.Workload, config workload.Config) {
	config.Threads, config.Afresh = 1, true
	plainConfig := config
	plainConfig.Untimed = true
	simulated, plain := map[string]time.Duration{}, map[string]time.Duration{}
	for b.Loop() {
		keepLeast(simulated, KernelTimes(b, w, config))
		keepLeast(plain, KernelTimes(b, w, plainConfig))
	}
	var ratios []float64
	for _, name := range slices.Sorted(maps.Keys(simulated)) {
		ratio := float64(simulated[name]) / float64(plain[name])
		ratios = append(ratios, ratio)
		b.ReportMetric(ratio, "x-"+name)
	}
	b.ReportMetric(stat.GeometricMean(ratios, nil), "x-geomean")
}

// KernelTimes runs a workload, and returns the host time of each of its kernels.
func KernelTimes(tb testing.TB, w workload.Workload, config workload.Config) map[string]time.Duration {
	times := map[string]time.Duration{}
	config.Watch = func(name string, serial bool) func() {
		start := time.Now()
		return func() {
			if !serial {
				times[name] += time.Since(start)
			}
		}
	}
	r, err := workload.Run(tb.Context(), w, config)
	if err != nil {
		tb.Fatal(err)
	}
	if r.Failed() {
		tb.Fatalf("the run failed: %+v %+v", r.Findings, r.Checks)
	}
	return times
}

func keepLeast(least, times map[string]time.Duration) {
	for name, t := range times {
		if old, seen := least[name]; !seen || t < old {
			least[name] = t
		}
	}
}

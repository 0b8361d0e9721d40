//go:build unix

package gomp_test

import (
	"runtime"
	"syscall"
	"testing"
	"time"

	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/sim/cg"
)

func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func liveBytes() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

func split(th *gomp.Thread, tasks int) {
	if tasks > 0 {
		th.Task(func(th *gomp.Thread) { split(th, (tasks-1)/2) })
	}
	if tasks > 1 {
		th.Task(func(th *gomp.Thread) { split(th, tasks/2-1) })
		th.TaskWait()
	}
}

// manyTasks makes them in one of several shapes.
func manyTasks(shape string, th *gomp.Thread, cells *mem.Array[int], n int) {
	switch shape {
	case "tree":
		split(th, n)
	case "loop":
		for i := range n {
			th.Task(func(th *gomp.Thread) { increment(th, cells, i) })
		}
	case "chains":
		for i := range n {
			th.Task(func(th *gomp.Thread) { increment(th, cells, i%256) }, gomp.InOut(cells, i%256))
		}
	case "addresses":
		for i := range n {
			th.Task(func(*gomp.Thread) {}, gomp.In(cells, 0), gomp.Out(cells, i))
		}
	}
}

// grows returns how much more of the host's memory is in use once that many tasks have been made.
func grows(tb testing.TB, shape string, n int) (bytes float64) {
	run(tb, cg.Config{}, func(m *athread.MPE, omp regions) {
		cells := mem.New[int](m, "cells", n)
		before := liveBytes()
		tasks(omp, func(th *gomp.Thread) {
			manyTasks(shape, th, cells, n)
			bytes = liveBytes() - before
		})
	})
	return bytes
}

func TestMemoryFollowsTheTasksAlive(t *testing.T) {
	if few, many := grows(t, "addresses", 10_000), grows(t, "addresses", 50_000); many-few > 8e6 {
		t.Errorf("10,000 tasks take %.0f bytes and 50,000 take %.0f", few, many)
	}
}

func BenchmarkAMillionTasks(b *testing.B) {
	const n = 1_000_000
	for _, shape := range []string{"tree", "loop", "chains", "addresses"} {
		b.Run(shape, func(b *testing.B) {
			start := cpuTime()
			for b.Loop() {
				b.ReportMetric(grows(b, shape, n)/1e6, "live-MB")
			}
			b.ReportMetric(float64(n*b.N)/(cpuTime()-start).Seconds(), "tasks/cpu-s")
		})
	}
}

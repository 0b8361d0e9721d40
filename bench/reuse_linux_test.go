package bench

import (
	"embed"
	"math"
	"math/rand/v2"
	"syscall"
	"testing"

	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/kernels/cesm"
	"github.com/swrun/swrun/kernels/roms"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/workload"
)

//go:embed reuse_linux_test.go
var source embed.FS

// ratioOfRuns is the CPU time of running a workload in one way over that of another, each the least of its runs.
func ratioOfRuns(b *testing.B, w workload.Workload, ways ...workload.Config) float64 {
	now := func() float64 {
		var used syscall.Rusage
		_ = syscall.Getrusage(syscall.RUSAGE_SELF, &used)
		return float64(used.Utime.Nano() + used.Stime.Nano())
	}
	least := [2]float64{math.Inf(1), math.Inf(1)}
	for b.Loop() {
		for i, config := range ways {
			start := now()
			if r, err := workload.Run(b.Context(), w, config); err != nil || r.Failed() {
				b.Fatal(err, r)
			}
			least[i] = min(least[i], now()-start)
		}
	}
	b.ReportMetric(least[0], "ns/op")
	return least[0] / least[1]
}

// BenchmarkHundredSteps compares a run with one that has no model.
func BenchmarkHundredSteps(b *testing.B) {
	steps := map[string]string{"steps": "100"}
	for _, w := range []workload.Workload{roms.Workload(), cesm.Workload()} {
		b.Run(w.Name, func(b *testing.B) {
			ratio := ratioOfRuns(b, w, workload.Config{Options: steps}, workload.Config{Options: steps, Untimed: true})
			b.ReportMetric(ratio, "x-untimed")
		})
	}
}

// BenchmarkNothingRepeats shows what the attempt at reuse costs. Each step
// changes one index, so that it follows the last for a while before it differs.
func BenchmarkNothingRepeats(b *testing.B) {
	const rows, width, steps = 1024, 32, 600
	w := workload.Workload{Name: "changing", Source: source, Run: func(h *workload.Host) error {
		index := mem.New[int32](h, "index", rows)
		from, to := mem.New[float64](h, "from", rows*width), mem.New[float64](h, "to", rows*width)
		addRow := func(t *gomp.Thread, row int) {
			at := int(index.Get(t, row)) * width
			loop := t.Loop(width)
			x, y := from.Read(loop, at), to.Update(loop, row*width)
			for i := range loop.Run() {
				y[i] += x[i]
			}
		}
		random := rand.New(rand.NewPCG(1, 2))
		for range h.Steps(steps) {
			index.Host()[random.IntN(rows)] = random.Int32N(rows)
			h.Target("rows", func(t *gomp.Thread) { t.For(0, rows, func(row int) { addRow(t, row) }) })
			h.Serial("rest", func(t *gomp.Thread) { t.For(0, rows, func(row int) { addRow(t, row) }) })
		}
		return nil
	}}
	b.ReportMetric(ratioOfRuns(b, w, workload.Config{}, workload.Config{Afresh: true}), "x-afresh")
}

// Heat spreads from a hot square over an insulated plate. It is a whole
// workload: go run . prints its speedup report.
package main

import (
	"embed"

	"github.com/swrun/swrun/cli"
	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/workload"
)

// swrun reads the cost of each loop from its source.
//
//go:embed *.go
var source embed.FS

func main() {
	cli.Main(workload.Workload{Name: "heat", Summary: "heat diffusion on a plate", Source: source, Run: heat})
}

// The plate has n x n cells, inside a border one cell wide.
const (
	n     = 512
	pitch = n + 2
	steps = 20
)

type plate = *mem.Array[float64]

func heat(h *workload.Host) error {
	old, next := mem.New[float64](h, "old", pitch*pitch), mem.New[float64](h, "next", pitch*pitch)
	h.Result(old, next)
	start := old.Host()
	for j := 1; j <= 100; j++ {
		for i := 1; i <= 100; i++ {
			start[j*pitch+i] = 1
		}
	}

	for range h.Steps(steps) {
		h.Serial("insulate", func(t *gomp.Thread) { insulate(t, old) })
		h.Target("relax", func(t *gomp.Thread) { relax(t, old, next) })
		old, next = next, old
	}

	total := gomp.NewReduction[float64](gomp.Sum)
	h.Target("sum", func(t *gomp.Thread) { sum(t, old, total) })
	h.Check("heat is conserved", total.Value(), 100*100, 1e-8)
	return nil
}

// relax moves each cell towards the mean of its four neighbours.
func relax(t *gomp.Thread, old, next plate) {
	t.For(1, n+1, func(j int) {
		row, at := t.Loop(n), j*pitch+1
		north, south := old.Read(row, at+pitch), old.Read(row, at-pitch)
		here := old.ReadN(row, at-1, n+2)
		out := next.Write(row, at)
		for i := range row.Run() {
			out[i] = 0.2 * (here[i] + here[i+1] + here[i+2] + north[i] + south[i])
		}
	})
}

// insulate copies the outermost cells to the border, so that no heat crosses it.
func insulate(t *gomp.Thread, p plate) {
	mirror(t, p, pitch+1, 1, 1)
	mirror(t, p, n*pitch+1, (n+1)*pitch+1, 1)
	mirror(t, p, pitch+1, pitch, pitch)
	mirror(t, p, pitch+n, pitch+n+1, pitch)
}

func mirror(t *gomp.Thread, p plate, from, to, stride int) {
	edge := t.Loop(n)
	inside, border := p.ReadEvery(edge, from, stride), p.WriteEvery(edge, to, stride)
	for k := range edge.Run() {
		border[k*stride] = inside[k*stride]
	}
}

func sum(t *gomp.Thread, p plate, total *gomp.Reduction[float64]) {
	t.For(1, n+1, func(j int) {
		row := t.Loop(n)
		cells, heat := p.Read(row, j*pitch+1), 0.0
		for i := range row.SIMD() {
			heat += cells[i]
		}
		total.Add(t, heat)
	})
}

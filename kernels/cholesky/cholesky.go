// Package cholesky factors a matrix tile by tile, as tasks with dependences.
package cholesky

import (
	"bytes"
	"cmp"
	"embed"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/replicate"
	"github.com/swrun/swrun/workload"
)

//go:embed *.go
var source embed.FS

// Workload is the cholesky workload.
func Workload() workload.Workload {
	return workload.Workload{
		Name: "cholesky", Summary: "a tiled Cholesky factorisation, as dependent tasks", Source: source,
		Replicates: true, Run: run,
		Kernels: []workload.Kernel{
			{Name: "assemble", Summary: "copy the matrix into place"},
			{Name: "factor", Summary: "the tasks potrf, trsm and gemm"},
		},
		Options: []workload.Option{
			{Name: "graph", Summary: "record the tasks once, and replay them", Default: "on",
				Choices: []string{"on", "off"}},
			{Name: "scheduler", Summary: "how tasks get their CPEs", Default: "steal", Choices: gomp.SchedulerNames()},
			{Name: "tile", Summary: "the order of a tile, a multiple of 4", Default: "32"},
			{Name: "n", Summary: "the order of the matrix, rounded up to whole tiles", Default: "auto"},
			{Name: "repeats", Summary: "factorisations; the metrics leave out the first", Default: "4"},
			{Name: "vary", Summary: "stretch each task by up to this percentage, seeded anew each time", Default: "0"},
			{Name: "dot", Summary: "write the graph to this file, for Graphviz", Default: "none"},
		},
	}
}

// mostTiles keeps a graph near a million tasks.
const mostTiles = 180

func run(h *workload.Host) error {
	b, tileErr := h.IntOptionIn("tile", 4, 256)
	repeats, repeatsErr := h.IntOptionIn("repeats", 1, 10000)
	vary, varyErr := h.IntOptionIn("vary", 0, 1000)
	scheduler, schedulerErr := gomp.ParseScheduler(h.Option("scheduler"))
	n, orderErr := orderOf(h)
	if err := cmp.Or(orderErr, tileErr, repeatsErr, varyErr, schedulerErr); err != nil {
		return err
	}
	m := &matrix{b: b, tiles: (n + b - 1) / b}
	if b%4 != 0 || m.tiles > mostTiles {
		return fmt.Errorf("the option tile must be a multiple of 4 that gives at most %d tiles a side, not %d",
			mostTiles, b)
	}
	if h.Option("dot") != "none" && h.Option("graph") == "off" {
		return errors.New("the option dot needs graph=on")
	}
	original, want := m.setUp(h)
	set := replicate.AsAsked(h, replicate.Options[float64]{Longest: b * b, InFlight: min(m.tiles*m.tiles/2+1, 256)})
	graph, replay := gomp.NewGraph("cholesky"), h.Option("graph") == "on"
	var log gomp.TaskLog
	for repeat := range h.Steps(repeats) {
		h.Target("assemble", func(t *gomp.Thread) { m.assemble(t, original) })
		h.Tasks("factor", func(t *gomp.Thread) {
			if replay {
				t.TaskGraph(graph, func() { m.factor(t, set) })
			} else {
				m.factor(t, set)
			}
		}, gomp.Tasking(scheduler), gomp.Logged(&log), gomp.Varied(uint64(repeat), float64(vary)/100))
	}
	h.Check("the factor is gonum's", m.distance(want), 0, 1e-10)
	log.Runs = log.Runs[min(1, max(len(log.Runs)-1, 0)):]
	for name, value := range log.Metrics() {
		h.Metric(name, value)
	}
	if h.Option("dot") == "none" || !h.Offloads() {
		return nil
	}
	var dot bytes.Buffer
	if err := graph.WriteDOT(&dot); err != nil {
		return err
	}
	return h.WriteFile(h.Option("dot"), dot.Bytes())
}

func orderOf(h *workload.Host) (int, error) {
	if h.Option("n") == "auto" {
		return map[workload.Size]int{workload.Small: 512, workload.Medium: 1152, workload.Large: 2560}[h.Size()], nil
	}
	return h.IntOptionIn("n", 1, 16384)
}

// setUp returns a random positive definite matrix in tiles, and gonum's factor of it.
func (m *matrix) setUp(h *workload.Host) (original *mem.Array[float64], want *mat.TriDense) {
	n, size := m.tiles*m.b, m.at(m.tiles-1, m.tiles-1)+m.b*m.b
	m.r, original = mem.New[float64](h, "factor", size), mem.New[float64](h, "matrix", size)
	h.Result(m.r)
	dense, random, tiled := mat.NewSymDense(n, nil), rand.New(rand.NewPCG(1, 2)), original.Host()
	for i := range n {
		for j := i; j < n; j++ {
			value := random.Float64() - 0.5
			if i == j {
				value += math.Sqrt(float64(n))
			}
			dense.SetSym(i, j, value)
			tiled[m.element(i, j)] = value
		}
	}
	var reference mat.Cholesky
	h.Require("the matrix is positive definite", reference.Factorize(dense), "by gonum")
	want = &mat.TriDense{}
	reference.UTo(want)
	return original, want
}

// distance is the largest difference from another upper factor.
func (m *matrix) distance(want *mat.TriDense) (largest float64) {
	r := m.r.Host()
	for i := range m.tiles * m.b {
		for j := i; j < m.tiles*m.b; j++ {
			largest = max(largest, math.Abs(r[m.element(i, j)]-want.At(i, j)))
		}
	}
	return largest
}

package gomp_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/internal/testkit/simtest"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/sim/cg"
)

func TestAGraphIsRecordedOnceUntilItIsReset(t *testing.T) {
	steps, want := randomSteps(120, 25), make([]int, 25)
	for _, part := range [][]step{steps, steps, steps[:9], steps[:9]} {
		inOrder(want, part)
	}
	onEveryScheduler(t, func(m *athread.MPE, region runner) {
		cells, g := mem.New[int](m, "cells", len(want)), gomp.NewGraph("steps")
		for i, part := range [][]step{steps, nil, steps[:9], nil} {
			if i == 2 {
				g.Reset()
			}
			region(func(th *gomp.Thread) { th.TaskGraph(g, func() { createSteps(th, cells, part) }) })
		}
		if !slices.Equal(cells.Host(), want) {
			t.Errorf("cells %v, want %v", cells.Host(), want)
		}
	})
}

func TestAGraphKeepsItsWaitsAndTargetRegions(t *testing.T) {
	onEveryScheduler(t, func(m *athread.MPE, region runner) {
		const n = 70
		counts, g := mem.New[int](m, "counts", n), gomp.NewGraph("mixed")
		sweep := func(th *gomp.Thread) {
			th.For(0, n, func(i int) { increment(th, counts, i) })
			th.For(0, n, func(i int) { increment(th, counts, n-1-i) }, gomp.Dynamic(4), gomp.NoWait)
		}
		region(func(th *gomp.Thread) {
			for range 3 {
				th.TaskGraph(g, func() {
					th.Target(sweep, gomp.Out(counts, 0))
					th.Target(sweep, gomp.InOut(counts, 0))
					th.TaskWait()
					th.TaskLoop(0, n, 9, func(th *gomp.Thread, i int) {
						th.Task(func(th *gomp.Thread) { increment(th, counts, i) })
					})
					th.Target(sweep)
				})
			}
		})
		if !slices.Equal(counts.Host(), slices.Repeat([]int{21}, n)) {
			t.Errorf("counts %v", counts.Host())
		}
	})
}

func TestAReplayIsQuickerThanCreatingTheTasks(t *testing.T) {
	run(t, cg.Config{}, func(m *athread.MPE, omp regions) {
		cells, g, steps := mem.New[int](m, "cells", 400), gomp.NewGraph("steps"), randomSteps(1000, 400)
		var log gomp.TaskLog
		for range 2 {
			tasks(omp, func(th *gomp.Thread) {
				th.TaskGraph(g, func() {
					for _, s := range steps {
						createStep(th, cells, s)
					}
				})
			}, gomp.Logged(&log))
		}
		if record, again := log.Runs[0].Response, log.Runs[1].Response; again > record/2 {
			t.Errorf("recording took %g s and the next run %g s", record, again)
		}
	})
}

func lasting(microseconds float64) func(*gomp.Thread) {
	return func(th *gomp.Thread) { th.Sleep(microseconds / 1e6) }
}

func TestDOTMarksTheCriticalPath(t *testing.T) {
	run(t, cg.Config{}, func(m *athread.MPE, omp regions) {
		x, g, e := mem.New[int](m, "x", 3), gomp.NewGraph(`a "diamond"`), gomp.NewEvent("done")
		var log gomp.TaskLog
		tasks(omp, func(th *gomp.Thread) {
			th.TaskGraph(g, func() {
				th.Task(lasting(10), gomp.Out(x, 0), gomp.Named("top"))
				th.Task(lasting(20), gomp.In(x, 0), gomp.Out(x, 1), gomp.Named("short"))
				th.Task(lasting(50), gomp.In(x, 0), gomp.Fulfils(e), gomp.Named("long"))
				th.Task(lasting(5), gomp.In(x, 1), gomp.Attach(e), gomp.Named(`end\`))
			})
		}, gomp.Logged(&log))
		var dot strings.Builder
		if err := g.WriteDOT(&dot); err != nil {
			t.Fatal(err)
		}
		const want = `digraph "a \"diamond\"" {
	label="a \"diamond\": critical path 65.000 µs"
	n0 [shape=ellipse, label="top\n10.000 µs", color=red, penwidth=2]
	n0 -> n1 [style=solid]
	n0 -> n2 [style=solid, color=red, penwidth=2]
	n1 [shape=ellipse, label="short\n20.000 µs"]
	n1 -> n3 [style=solid]
	n2 [shape=ellipse, label="long\n50.000 µs", color=red, penwidth=2]
	n2 -> n3 [style=dashed, label="done", color=red, penwidth=2]
	n3 [shape=ellipse, label="end\\\n5.000 µs\nafter done", color=red, penwidth=2]
}
`
		if dot.String() != want {
			t.Errorf("got\n%s", dot.String())
		}
		simtest.Near(t, "work", log.Runs[0].Work, 85e-6, 1e-6)
		simtest.Near(t, "bound", log.Runs[0].Bound(), 65e-6, 1e-6)
		simtest.Near(t, "response", log.Runs[0].Response, 70e-6, 0.07)
	})
}

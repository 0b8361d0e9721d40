package gomp_test

import (
	"strings"
	"testing"

	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/internal/testkit/simtest"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/sim/cg"
	"github.com/swrun/swrun/sim/finding"
)

// race is a region with a mistake, which right mends. Its finding stands at the line that has its name as a comment.
type race struct {
	name     string
	kind     finding.Kind
	severity finding.Severity
	region   func(t *gomp.Thread, a *mem.Array[float64], right bool)
}

func tripsOnOneCPE(t *gomp.Thread, a *mem.Array[float64], right bool) {
	t.For(0, 256, func(e int) {
		cell := e / 2
		if right {
			cell = e
		}
		a.Set(t, cell, a.Get(t, cell)+1) // trips
	})
	me := t.ID()
	t.For(0, 256, func(e int) { a.Set(t, 512+me, a.Get(t, 512+me)+float64(e)) })
}

func tasksOnOneCPE(t *gomp.Thread, a *mem.Array[float64], right bool) {
	t.For(0, 64, func(i int) {
		t.Task(func(t *gomp.Thread) { a.Set(t, i, 1) }, gomp.If(!right))
		t.Task(func(t *gomp.Thread) { a.Set(t, 64+i, a.Get(t, i)) }) // tasks
		t.TaskWait()
	})
}

func sameValue(t *gomp.Thread, a *mem.Array[float64], right bool) {
	if !right || t.ID() == 3 {
		a.Set(t, 0, 1) // value
	}
}

func keptSlice(t *gomp.Thread, a *mem.Array[float64], right bool) {
	own := t.Loop(8)
	mine := a.Write(own, 8*t.ID())
	for i := range own.Run() {
		mine[i] = 1
	}
	t.Barrier()
	if t.ID() == 0 {
		a.Set(t, 512, a.Get(t, 100))
	}
	if right {
		t.Barrier()
	}
	for i := range t.Loop(8).Run() { // kept
		mine[i]++
	}
}

func TestEachRaceIsFoundAndItsTwinIsClean(t *testing.T) {
	for _, r := range []race{
		{"trips", finding.LatentRace, finding.Warning, tripsOnOneCPE},
		{"tasks", finding.DataRace, finding.Error, tasksOnOneCPE},
		{"value", finding.DataRace, finding.Warning, sameValue},
		{"kept", finding.DataRace, finding.Error, keptSlice},
	} {
		for _, right := range []bool{true, false} {
			found := try(t, cg.Config{}, func(m *athread.MPE, rt regions) {
				a := mem.New[float64](m, "a", 1024)
				rt.Target(func(t *gomp.Thread) { r.region(t, a, right) }, gomp.Tasking(gomp.WorkStealing()))
			})
			marked := func(at finding.Position) bool {
				return strings.HasSuffix(simtest.Line(source, at), "// "+r.name)
			}
			switch {
			case right && len(found) == 0:
			case right || len(found) != 1 || found[0].Kind != r.kind || found[0].Severity != r.severity:
				t.Errorf("%s, right %v: %+v", r.name, right, found)
			case !marked(found[0].Position) && !marked(found[0].Notes[0].Position):
				t.Errorf("%s: the finding is misplaced: %+v", r.name, found)
			}
		}
	}
}

func awaitStep(c *athread.CPE, word *mem.Array[float64], step float64) {
	for word.Get(c, 0) < step {
		c.Count()
	}
}

func TestAWaitMayBeEnteredAnyNumberOfTimes(t *testing.T) {
	simtest.Run(t, cg.Config{CPEs: 1}, source, func(m *athread.MPE) {
		word := mem.New[float64](m, "word", 1)
		word.Host()[0] = 1
		simtest.Launch(m, func(c *athread.CPE) {
			for range 600_000 {
				c.Count()
				awaitStep(c, word, 1)
			}
			for range 600_000 {
				for word.Get(c, 0) == 0 {
					continue
				}
			}
		})
	})
}

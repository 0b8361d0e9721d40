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
	"github.com/swrun/swrun/sim/finding"
)

func TestEventsOrderTasks(t *testing.T) {
	onEveryScheduler(t, func(m *athread.MPE, region runner) {
		x, start, end := mem.New[int](m, "x", 1), gomp.NewEvent("start"), gomp.NewEvent("end")
		digit := func(th *gomp.Thread, d int) { x.Set(th, 0, 10*x.Get(th, 0)+d) }
		region(func(th *gomp.Thread) {
			th.Task(func(*gomp.Thread) {}, gomp.Out(x, 0), gomp.Detach(end))
			th.Task(func(th *gomp.Thread) { digit(th, 3) }, gomp.InOut(x, 0))
			th.Task(func(th *gomp.Thread) { digit(th, 2) }, gomp.Attach(start), gomp.Fulfils(end))
			th.Task(func(th *gomp.Thread) {
				digit(th, 1)
				th.Fulfil(start)
			})
			th.TaskWait(gomp.In(x, 0))
			digit(th, 4)
		})
		if got := x.Host()[0]; got != 1234 {
			t.Errorf("the order was %d", got)
		}
	})
}

func TestTheMPEFeedsAGraphFrameByFrame(t *testing.T) {
	onEveryScheduler(t, func(m *athread.MPE, region runner) {
		pixel, seen := mem.New[int](m, "pixel", 1), mem.New[int](m, "seen", 4)
		frame, done, g := gomp.NewEvent("frame"), gomp.NewEvent("done"), gomp.NewGraph("loop")
		region(func(th *gomp.Thread) {
			for range 3 {
				th.TaskGraph(g, func() {
					th.Task(func(th *gomp.Thread) { increment(th, pixel, 0) }, gomp.Attach(frame), gomp.Fulfils(done))
				})
			}
		}, gomp.Meanwhile(func(mpe *gomp.Thread) {
			for i := range 3 {
				mpe.Sleep(20e-6)
				pixel.Set(mpe, 0, 10*i)
				mpe.Fulfil(frame)
				mpe.Await(done)
				mpe.Rearm(done)
				seen.Set(mpe, i, pixel.Get(mpe, 0))
			}
			mpe.Task(func(th *gomp.Thread) { increment(th, seen, 3) })
		}))
		if !slices.Equal(seen.Host(), []int{1, 11, 21, 1}) {
			t.Errorf("the MPE saw %v", seen.Host())
		}
	})
}

func TestAThrottledCreatorStillReachesItsFulfil(t *testing.T) {
	run(t, cg.Config{CPEs: 2}, func(m *athread.MPE, omp regions) {
		counts, e := mem.New[int](m, "counts", 600), gomp.NewEvent("go")
		tasks(omp, func(th *gomp.Thread) {
			for i := range counts.Len() {
				th.Task(func(th *gomp.Thread) { increment(th, counts, i) }, gomp.Attach(e))
			}
			th.Fulfil(e)
		})
		if slices.Min(counts.Host()) != 1 {
			t.Errorf("counts %v", counts.Host())
		}
	})
}

func TestMistakesWithTasksAreFound(t *testing.T) {
	nothing := func(*gomp.Thread) {}
	for _, mistake := range []struct {
		kind          finding.Kind
		message, line string
		onMPEToo      bool
		create        func(th *gomp.Thread, x *mem.Array[int], e *gomp.Event)
	}{
		{finding.Deadlock, `task "late" cannot start: the event "e" is never fulfilled`, "late", true,
			func(th *gomp.Thread, _ *mem.Array[int], e *gomp.Event) {
				th.Task(nothing, gomp.Attach(e), gomp.Named("late"))
			}},
		{finding.Deadlock, `task "open" cannot complete`, "open", true,
			func(th *gomp.Thread, _ *mem.Array[int], e *gomp.Event) {
				th.Task(nothing, gomp.Detach(e), gomp.Named("open"))
				th.TaskWait()
				th.Fulfil(e)
			}},
		{finding.Deadlock, `waits for the event "e"`, "Await", true,
			func(th *gomp.Thread, _ *mem.Array[int], e *gomp.Event) {
				th.Await(e)
			}},
		{finding.Deadlock, `cycle: "hen" -> "egg" -> "hen"`, "hen", true,
			func(th *gomp.Thread, x *mem.Array[int], e *gomp.Event) {
				th.Task(nothing, gomp.Attach(e), gomp.Out(x, 0), gomp.Named("hen"))
				th.Task(nothing, gomp.Fulfils(e), gomp.In(x, 0), gomp.Named("egg"))
			}},
		{finding.DataRace, "nothing orders the two", "x.", false,
			func(th *gomp.Thread, x *mem.Array[int], _ *gomp.Event) {
				th.Task(func(th *gomp.Thread) { x.Set(th, 0, 1) }, gomp.Out(x, 0))
				th.Sleep(1e-4) // so that only their order is missing, not their overlap
				th.Task(func(th *gomp.Thread) { x.Get(th, 0) }, gomp.In(x, 1))
			}},
		{finding.Crash, "barrier inside a task", "Barrier", true,
			func(th *gomp.Thread, _ *mem.Array[int], _ *gomp.Event) {
				th.Task(func(th *gomp.Thread) { th.Barrier() })
			}},
	} {
		for _, onMPE := range slices.Compact([]bool{false, mistake.onMPEToo}) {
			found := try(t, cg.Config{}, func(m *athread.MPE, omp regions) {
				x, region := mem.New[int](m, "x", 2), onCPEs(omp, gomp.WorkStealing())
				if onMPE {
					region = omp.Host
				}
				region(func(th *gomp.Thread) { mistake.create(th, x, gomp.NewEvent("e")) })
			})
			if len(found) != 1 || found[0].Kind != mistake.kind ||
				!strings.Contains(found[0].Message, mistake.message) ||
				!strings.Contains(simtest.Line(source, found[0].Position), mistake.line) {
				t.Errorf("want %q, on the MPE %v: %+v", mistake.message, onMPE, found)
			}
		}
	}
}

package gomp_test

import (
	"slices"
	"testing"

	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/internal/tasking"
	"github.com/swrun/swrun/internal/testkit/simtest"
	"github.com/swrun/swrun/sim/cg"
)

func TestDispatchersOrderAQueue(t *testing.T) {
	toThread1 := func(*gomp.Task, *gomp.Queues) int { return 1 }
	for _, c := range []struct {
		dispatch string
		want     []int
	}{
		{"oldest", []int{20, 10, 30, 5}}, {"newest", []int{5, 30, 10, 20}},
		{"shortest", []int{5, 10, 20, 30}}, {"longest", []int{30, 20, 10, 5}},
		{"critical-first", []int{5, 30, 20, 10}}, // a long task follows the last
	} {
		run(t, cg.Config{CPEs: 2}, func(_ *athread.MPE, omp regions) {
			g, order := gomp.NewGraph("g"), []int{}
			for range 2 {
				order = nil
				s := scheduler("round-robin+" + c.dispatch)
				s.Allocate = toThread1
				onCPEs(omp, s)(func(th *gomp.Thread) {
					th.Task(lasting(50)) // while the queue fills
					th.Sleep(5e-6)
					th.TaskGraph(g, func() {
						for i, length := range []int{20, 10, 30, 5} {
							th.Task(func(th *gomp.Thread) {
								order = append(order, length)
								th.Sleep(float64(length) * 1e-6)
							}, tasking.Depend(uint64(i), true))
						}
						th.Task(lasting(100), tasking.Depend(3, false), gomp.On(0))
					})
				})
			}
			if !slices.Equal(order, c.want) {
				t.Errorf("order %v, want %v", order, c.want)
			}
		})
	}
}

func TestRecordedTimesBalanceUnevenTasks(t *testing.T) {
	const even = (4*400 + 28*100) / 4e6
	for name, want := range map[string]float64{
		"round-robin+oldest": 2000e-6, "least-work+longest": even, "breadth-first": even,
	} {
		run(t, cg.Config{CPEs: 4}, func(_ *athread.MPE, omp regions) {
			g := gomp.NewGraph("g")
			var log gomp.TaskLog
			omp.Target(func(*gomp.Thread) {}, gomp.Meanwhile(func(mpe *gomp.Thread) {
				for round := range 2 {
					start := mpe.Seconds()
					mpe.TaskGraph(g, func() {
						for i := range 32 {
							length := 100.0
							if i%4 == 0 && i < 16 {
								length = 400
							}
							mpe.Task(lasting(length))
						}
					})
					if round == 1 {
						simtest.Near(t, name, mpe.Seconds()-start, want, 0.02)
					}
				}
			}), gomp.Tasking(scheduler(name)), gomp.Logged(&log))
			simtest.Near(t, "work", log.Runs[0].Work, 2*4*even, 1e-6)
		})
	}
}

func TestThievesEmptyTheCreatorsQueue(t *testing.T) {
	run(t, cg.Config{CPEs: 4}, func(_ *athread.MPE, omp regions) {
		var log gomp.TaskLog
		tasks(omp, func(th *gomp.Thread) { th.TaskLoop(0, 40, 1, func(th *gomp.Thread, _ int) { th.Sleep(1e-3) }) },
			gomp.Logged(&log))
		for id, thread := range log.Runs[0].Threads {
			if thread.Tasks != 10 || thread.Steals != 10*min(id, 1) {
				t.Errorf("thread %d: %+v", id, thread)
			}
		}
		simtest.Near(t, "response", log.Runs[0].Response, 10e-3, 0.01)
	})
}

func TestSeededVariationsAreTheSameForEveryScheduler(t *testing.T) {
	run(t, cg.Config{CPEs: 8}, func(_ *athread.MPE, omp regions) {
		var logs [2]gomp.TaskLog
		for i, s := range []gomp.Scheduler{gomp.BreadthFirst(), scheduler("work-first")} {
			for seed := range uint64(5) {
				onCPEs(omp, s)(func(th *gomp.Thread) {
					for range 100 {
						th.Task(lasting(20))
					}
				}, gomp.Varied(seed, 0.5), gomp.Logged(&logs[i]))
			}
		}
		for seed, run := range logs[0].Runs {
			simtest.Near(t, "work under both", run.Work, logs[1].Runs[seed].Work, 1e-6)
			simtest.Near(t, "work", run.Work, 100*25e-6, 0.05)
		}
		m := logs[0].Metrics()
		if m["tasks"] != 100 || m["response_spread"] <= 0 || m["response"] < m["bound"] ||
			m["response"] > m["response_max"] {
			t.Errorf("metrics %v", m)
		}
	})
}

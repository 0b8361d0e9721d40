package gomp_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/sim/cg"
)

// runner opens a region in which thread 0 runs create.
type runner func(create func(*gomp.Thread), clauses ...gomp.RegionClause)

func onCPEs(omp regions, s gomp.Scheduler) runner {
	return func(create func(*gomp.Thread), clauses ...gomp.RegionClause) {
		omp.Target(func(th *gomp.Thread) { th.Master(func() { create(th) }) }, append(clauses, gomp.Tasking(s))...)
	}
}

func tasks(omp regions, create func(*gomp.Thread), clauses ...gomp.RegionClause) {
	onCPEs(omp, gomp.WorkStealing())(create, clauses...)
}

// onEveryScheduler runs a test on each shape of machine with each kind of scheduler, and on the MPE.
func onEveryScheduler(t *testing.T, test func(m *athread.MPE, region runner)) {
	t.Helper()
	for i, shape := range shapes {
		run(t, shape, func(m *athread.MPE, omp regions) {
			for _, name := range []string{
				"steal", "breadth-first", "work-first", "round-robin+shortest", "shortest-queue+oldest",
				"least-work+critical-first",
			} {
				t.Logf("%s on shape %d", name, i)
				test(m, onCPEs(omp, scheduler(name)))
			}
			test(m, omp.Host)
		})
	}
}

func scheduler(name string) gomp.Scheduler {
	s, err := gomp.ParseScheduler(name)
	if err != nil {
		panic(err)
	}
	return s
}

// step is a task of a random program, which mixes two cells into a third.
type step struct{ a, b, to int }

func randomSteps(n, cells int) []step {
	random, steps := rand.New(rand.NewPCG(1, 2)), make([]step, n)
	for i := range steps {
		steps[i] = step{random.IntN(cells), random.IntN(cells), random.IntN(cells)}
	}
	return steps
}

func mixed(a, b, old int) int { return 3*a + 5*b + 7*old + 1 }

func inOrder(cells []int, steps []step) {
	for _, s := range steps {
		cells[s.to] = mixed(cells[s.a], cells[s.b], cells[s.to])
	}
}

func createStep(th *gomp.Thread, cells *mem.Array[int], s step, clauses ...gomp.TaskClause) {
	th.Task(func(th *gomp.Thread) {
		cells.Set(th, s.to, mixed(cells.Get(th, s.a), cells.Get(th, s.b), cells.Get(th, s.to)))
	}, append(clauses, gomp.In(cells, s.a), gomp.In(cells, s.b), gomp.InOut(cells, s.to))...)
}

func createSteps(th *gomp.Thread, cells *mem.Array[int], steps []step) {
	for i, s := range steps {
		createStep(th, cells, s, gomp.If(i%37 != 5))
	}
}

func TestDependencesGiveTheSerialResult(t *testing.T) {
	steps, want := randomSteps(300, 40), make([]int, 40)
	inOrder(want, steps)
	onEveryScheduler(t, func(m *athread.MPE, region runner) {
		cells := mem.New[int](m, "cells", len(want))
		region(func(th *gomp.Thread) { createSteps(th, cells, steps) })
		if !slices.Equal(cells.Host(), want) {
			t.Errorf("cells %v, want %v", cells.Host(), want)
		}
	})
}

func fibonacci(th *gomp.Thread, n int, result *mem.Array[int], at int) {
	if n < 2 {
		result.Set(th, at, n)
		return
	}
	halves := gomp.Private[int](th, "halves", 2)
	th.Task(func(th *gomp.Thread) { fibonacci(th, n-1, halves, 0) })
	th.Task(func(th *gomp.Thread) { fibonacci(th, n-2, halves, 1) })
	th.TaskWait()
	result.Set(th, at, halves.Get(th, 0)+halves.Get(th, 1))
}

func TestTasksShareTheirParentsLocals(t *testing.T) {
	onEveryScheduler(t, func(m *athread.MPE, region runner) {
		result := mem.New[int](m, "result", 1)
		region(func(th *gomp.Thread) { fibonacci(th, 12, result, 0) })
		if got := result.Host()[0]; got != 144 {
			t.Errorf("fibonacci(12) = %d", got)
		}
	})
}

func TestAGroupWaitsForDescendants(t *testing.T) {
	onEveryScheduler(t, func(m *athread.MPE, region runner) {
		counts := mem.New[int](m, "counts", 50)
		region(func(th *gomp.Thread) {
			th.TaskLoop(0, 50, 3, func(th *gomp.Thread, i int) {
				th.Task(func(th *gomp.Thread) { increment(th, counts, i) })
			})
			th.TaskLoop(0, 50, 0, func(th *gomp.Thread, i int) { increment(th, counts, 49-i) })
		})
		if !slices.Equal(counts.Host(), slices.Repeat([]int{2}, 50)) {
			t.Errorf("counts %v", counts.Host())
		}
	})
}

func TestBarriersFinishEveryThreadsTasks(t *testing.T) {
	for _, shape := range shapes {
		run(t, shape, func(m *athread.MPE, omp regions) {
			counts := mem.New[int](m, "counts", m.Groups()*m.CPEs())
			omp.Target(func(th *gomp.Thread) {
				for round := range 3 {
					at := (th.ID() + round) % th.Threads()
					th.Task(func(th *gomp.Thread) { increment(th, counts, at) })
					th.Barrier()
				}
			}, gomp.Tasking(gomp.BreadthFirst()))
			if !slices.Equal(counts.Host(), slices.Repeat([]int{3}, counts.Len())) {
				t.Errorf("counts %v", counts.Host())
			}
		})
	}
}

func TestTasksRunWhereTheyAreBound(t *testing.T) {
	for _, s := range []gomp.Scheduler{gomp.WorkStealing(), gomp.BreadthFirst(), scheduler("work-first")} {
		run(t, cg.Config{CPEs: 4}, func(m *athread.MPE, omp regions) {
			where := mem.New[int](m, "where", 40)
			onCPEs(omp, s)(func(th *gomp.Thread) {
				th.TaskLoop(0, 20, 1, func(th *gomp.Thread, i int) {
					th.Task(func(th *gomp.Thread) { where.Set(th, i, th.ID()) }, gomp.On(i))
					th.Task(func(th *gomp.Thread) { where.Set(th, 20+i, th.ID()) }, gomp.NotOn(i, i+1), gomp.If(i > 3))
					th.TaskWait()
				})
			})
			for i, on := range where.Host()[:20] {
				if off := where.Host()[20+i]; on != i%4 || off == i%4 || off == (i+1)%4 {
					t.Errorf("tasks %d ran on %d and %d", i, on, off)
				}
			}
		})
	}
}

func TestTaskTimesDoNotDependOnRunningAhead(t *testing.T) {
	steps := randomSteps(200, 30)
	for _, name := range []string{"steal", "breadth-first", "work-first", "least-work+longest"} {
		var seconds []float64
		for _, depth := range []int{1, 3, 256} {
			run(t, cg.Config{RunAhead: depth, Groups: 2, CPEs: 12}, func(m *athread.MPE, omp regions) {
				cells, g := mem.New[int](m, "cells", 30), gomp.NewGraph("steps")
				for range 2 {
					onCPEs(omp, scheduler(name))(func(th *gomp.Thread) {
						th.TaskGraph(g, func() { createSteps(th, cells, steps) })
						fibonacci(th, 9, cells, 0)
					})
				}
				seconds = append(seconds, m.Seconds())
			})
		}
		if slices.Min(seconds) != slices.Max(seconds) {
			t.Errorf("%s: %v", name, seconds)
		}
	}
}

func TestTheBaselinePaysNothingForTasks(t *testing.T) {
	run(t, cg.Config{}, func(m *athread.MPE, omp regions) {
		cells := mem.New[int](m, "cells", 1)
		omp.Host(func(th *gomp.Thread) {
			th.Task(func(*gomp.Thread) {}, gomp.Out(cells, 0))
			th.TaskGroup(func() { th.Task(func(*gomp.Thread) {}, gomp.In(cells, 0)) })
			th.TaskWait()
		})
		if m.Seconds() != 0 {
			t.Errorf("empty tasks took %g s", m.Seconds())
		}
	})
}

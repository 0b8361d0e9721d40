package gomp_test

import (
	"context"
	"fmt"
	"math"

	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/workload"
)

// One sweep of a five-point stencil spreads a hot point to its four neighbours.
func ExampleThread_For() {
	simulate(func(h *workload.Host) {
		const n, pitch = 64, 66
		old, next := mem.New[float64](h, "old", pitch*pitch), mem.New[float64](h, "next", pitch*pitch)
		old.Host()[10*pitch+10] = 100
		h.Target("sweep", func(t *gomp.Thread) {
			t.For(1, n+1, func(j int) {
				row, at := t.Loop(n), j*pitch+1
				north, south := old.Read(row, at+pitch), old.Read(row, at-pitch)
				here := old.ReadN(row, at-1, n+2)
				out := next.Write(row, at)
				for i := range row.Run() {
					out[i] = 0.2 * (here[i] + here[i+1] + here[i+2] + north[i] + south[i])
				}
			})
		})
		for j := 9; j <= 11; j++ {
			fmt.Println(next.Host()[j*pitch+9:][:3])
		}
	})
	// Output:
	// [0 20 0]
	// [20 20 20]
	// [0 20 0]
}

func ExampleNewReduction() {
	simulate(func(h *workload.Host) {
		sum := gomp.NewReduction[int](gomp.Sum)
		h.Target("sum", func(t *gomp.Thread) {
			t.For(1, 101, func(i int) { sum.Add(t, i) }, gomp.Dynamic(4))
		})
		fmt.Println(sum.Value())
	})
	// Output: 5050
}

// Each element below the diagonal is solved once its pivot has been factored.
func ExampleThread_Task() {
	simulate(func(h *workload.Host) {
		const tiles = 3
		at := func(i, k int) int { return i*tiles + k }
		a := mem.New[float64](h, "a", tiles*tiles)
		copy(a.Host(), []float64{4, 0, 0, 6, 9, 0, 8, 12, 16})
		potrf := func(t *gomp.Thread, k int) { a.Set(t, at(k, k), math.Sqrt(a.Get(t, at(k, k)))) }
		trsm := func(t *gomp.Thread, i, k int) { a.Set(t, at(i, k), a.Get(t, at(i, k))/a.Get(t, at(k, k))) }
		h.Tasks("factor", func(t *gomp.Thread) {
			for k := range tiles {
				t.Task(func(t *gomp.Thread) { potrf(t, k) }, gomp.InOut(a, at(k, k)))
				for i := k + 1; i < tiles; i++ {
					t.Task(func(t *gomp.Thread) { trsm(t, i, k) }, gomp.In(a, at(k, k)), gomp.InOut(a, at(i, k)))
				}
			}
		})
		fmt.Println(a.Host())
	})
	// Output: [2 0 0 3 3 0 4 4 4]
}

// The tasks are created once, and run three times.
func ExampleThread_TaskGraph() {
	simulate(func(h *workload.Host) {
		x, graph := mem.New[int](h, "x", 1), gomp.NewGraph("step")
		for range 3 {
			h.Tasks("step", func(t *gomp.Thread) {
				t.TaskGraph(graph, func() {
					t.Task(func(t *gomp.Thread) { x.Set(t, 0, x.Get(t, 0)+1) }, gomp.InOut(x, 0))
					t.Task(func(t *gomp.Thread) { x.Set(t, 0, x.Get(t, 0)*2) }, gomp.InOut(x, 0))
				})
			})
			fmt.Println(x.Host()[0], "after", graph.Len(), "tasks")
		}
	})
	// Output:
	// 2 after 2 tasks
	// 6 after 2 tasks
	// 14 after 2 tasks
}

// This scheduler deals tasks to the threads eight at a time, and runs the longest first.
func ExampleScheduler() {
	own := gomp.Scheduler{
		Allocate: func(task *gomp.Task, q *gomp.Queues) int { return task.Serial() / 8 % q.Threads() },
		Dispatch: func(joining, queued *gomp.Task) bool { return joining.Seconds() > queued.Seconds() },
	}
	simulate(func(h *workload.Host) {
		var log gomp.TaskLog
		h.Tasks("wait", func(t *gomp.Thread) {
			t.TaskLoop(0, 20, 1, func(t *gomp.Thread, _ int) { t.Sleep(1e-5) })
		}, gomp.Tasking(own), gomp.Logged(&log))
		for id, thread := range log.Runs[0].Threads[:4] {
			fmt.Println("thread", id, "ran", thread.Tasks)
		}
	})
	// Output:
	// thread 0 ran 7
	// thread 1 ran 8
	// thread 2 ran 5
	// thread 3 ran 0
}

// The MPE releases a task a millisecond into the region.
func ExampleMeanwhile() {
	simulate(func(h *workload.Host) {
		arrived, began := gomp.NewEvent("arrived"), mem.New[float64](h, "began", 1)
		h.Tasks("frame", func(t *gomp.Thread) {
			t.Task(func(t *gomp.Thread) { began.Set(t, 0, t.Seconds()) }, gomp.Attach(arrived))
		}, gomp.Meanwhile(func(mpe *gomp.Thread) {
			mpe.Sleep(1e-3)
			mpe.Fulfil(arrived)
		}))
		fmt.Println("the task waited:", began.Host()[0] > 1e-3)
	})
	// Output: the task waited: true
}

// Each version is tried twice, and then the fastest is kept.
func ExampleNewChoice() {
	choice, err := gomp.NewChoice("smooth", "ldm:75:2,cpe:90")
	if err != nil {
		panic(err)
	}
	simulate(func(h *workload.Host) {
		takes := func(seconds float64) func(*gomp.Thread) {
			return func(t *gomp.Thread) { t.Sleep(seconds) }
		}
		plain := gomp.OnMPE("plain", takes(9e-4))
		cache, dma := gomp.OnCPEs("cache", takes(1e-4)), gomp.OnCPEs("dma", takes(3e-4))
		var chosen []string
		for range 8 {
			chosen = append(chosen, h.Variants(choice, plain, cache, dma))
		}
		fmt.Println(chosen)
	})
	// Output: [plain plain cache cache dma dma cache cache]
}

// simulate runs a workload's body. A real one gives the workload to cli.Main.
func simulate(body func(h *workload.Host)) {
	w := workload.Workload{Name: "example", Source: source, Run: func(h *workload.Host) error {
		body(h)
		return nil
	}}
	r, err := workload.Run(context.Background(), w, workload.Config{})
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, f := range r.Findings {
		fmt.Println(f.Message)
	}
}

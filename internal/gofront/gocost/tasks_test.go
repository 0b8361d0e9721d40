package gocost_test

import (
	"testing"
	"testing/fstest"

	"github.com/swrun/swrun/internal/gofront/gocost"
)

const taskProgram = `package main

import (
	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/workload"
)

func scale(t *gomp.Thread, a *mem.Array[float64], from, to int) {
	loop := t.Loop(to - from)
	x := a.Update(loop, from)
	for i := range loop.Run() {
		x[i] *= 3
	}
}

func halve(t *gomp.Thread, a *mem.Array[float64], from, to int) {
	if to-from <= 64 {
		scale(t, a, from, to)
		return
	}
	middle := (from + to) / 2
	t.Task(func(t *gomp.Thread) { halve(t, a, from, middle) })
	t.Task(func(t *gomp.Thread) { halve(t, a, middle, to) }, gomp.If(to-from > 256))
	t.TaskWait()
}

func spawn(t *gomp.Thread, depth int) {
	for range min(depth, 2) {
		t.Task(func(t *gomp.Thread) { spawn(t, depth-1) })
	}
}

func run(h *workload.Host) error {
	a, n := mem.New[float64](h, "a", 4096), h.Groups()*8
	graph, ready := gomp.NewGraph("g"), gomp.NewEvent("ready")
	own := gomp.Scheduler{Allocate: func(task *gomp.Task, q *gomp.Queues) int { return len(task.Name()) % q.Threads() }}
	h.Tasks("all", func(t *gomp.Thread) {
		halve(t, a, 0, a.Len())
		spawn(t, n)
		locks := make([]*gomp.Lock, n)
		for i := range locks {
			locks[i] = t.NewLock("part")
		}
		t.TaskGraph(graph, func() {
			for i := range n {
				clauses := []gomp.TaskClause{gomp.Attach(ready)}
				for j := range i {
					clauses = append(clauses, gomp.In(a, j*64))
				}
				t.Task(func(t *gomp.Thread) {
					t.Lock(locks[i%2])
					scale(t, a, i*64, i*64+64)
					t.Unlock(locks[i%2])
				}, append(clauses, gomp.Out(a, i*64))...)
			}
		})
		t.TaskLoop(0, n, 2, func(t *gomp.Thread, i int) { a.Set(t, i, 2*a.Get(t, i)) })
	}, gomp.Tasking(own), gomp.Meanwhile(func(mpe *gomp.Thread) {
		for frame := range n {
			mpe.Sleep(float64(frame+1)/1e3 - mpe.Seconds())
			mpe.Fulfil(ready)
		}
	}))
	return nil
}
`

func TestOrdinaryTaskCodeIsAccepted(t *testing.T) {
	if _, err := gocost.Load(fstest.MapFS{"main.go": {Data: []byte(taskProgram)}}); err != nil {
		t.Error(err)
	}
}

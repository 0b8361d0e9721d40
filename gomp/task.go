package gomp

import (
	"github.com/swrun/swrun/internal/gofront"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/offload/openmp"
	"github.com/swrun/swrun/internal/tasking"
)

// taskBody is the body of a task, as the task runtime calls it.
type taskBody func(*Thread)

func (b taskBody) Run(owner tasking.Owner) { b((*Thread)(owner.(*openmp.Thread))) }

func newSpec(site memory.Site, body taskBody, clauses []TaskClause) *tasking.Spec {
	if body == nil {
		return tasking.NewSpec(site, nil, clauses)
	}
	return tasking.NewSpec(site, body, clauses)
}

func (t *Thread) taskState() *tasking.Thread { return t.state().Tasks() }

// Task creates a task. Its body gets whichever thread runs it, and must use no
// other. It sees what its creator has written so far, private arrays included,
// and what the tasks that it depends on wrote. On the MPE it runs at once if it can.
func (t *Thread) Task(body func(*Thread), clauses ...TaskClause) {
	t.taskState().Create(newSpec(gofront.Caller(t), body, clauses))
}

// Target creates a task that is a whole target region: once it is ready, all
// the team's threads run body together, and may share loops in it. The CPEs
// start it themselves, so a graph of regions costs one launch.
func (t *Thread) Target(body func(*Thread), clauses ...TaskClause) {
	t.taskState().CreateTarget(newSpec(gofront.Caller(t), body, clauses))
}

// TaskWait waits for the running task's children, and runs its descendants
// meanwhile. Given dependences, it waits only for what a task with them would.
func (t *Thread) TaskWait(dependences ...TaskClause) {
	if len(dependences) == 0 {
		t.taskState().Wait()
		return
	}
	spec := newSpec(gofront.Caller(t), nil, dependences)
	spec.Undeferred = true
	t.taskState().Create(spec)
}

// TaskGroup runs body, and waits for the tasks that it created and all their descendants.
func (t *Thread) TaskGroup(body func()) {
	t.taskState().EnterGroup()
	body()
	t.taskState().LeaveGroup()
}

// TaskLoop makes a task of every grain trips from lo up to hi, and waits for
// them as a TaskGroup does. With a grain of 0 there is a task for each thread.
func (t *Thread) TaskLoop(lo, hi, grain int, body func(t *Thread, i int), clauses ...TaskClause) {
	site := gofront.Caller(t)
	if grain <= 0 {
		grain = (hi - lo + t.Threads() - 1) / t.Threads()
	}
	t.TaskGroup(func() {
		for from := lo; from < hi; from += min(grain, hi-from) {
			to := from + min(grain, hi-from)
			trips := func(t *Thread) { t.each(from, to, false, func(i int) { body(t, i) }) }
			t.taskState().Create(newSpec(site, trips, clauses))
		}
	})
}

// TaskYield runs the descendants of the running task that are ready.
func (t *Thread) TaskYield() { t.taskState().Yield() }

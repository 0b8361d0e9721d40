package gomp

import "github.com/swrun/swrun/internal/model/engine"

// taskGroup counts the tasks that were created in it, and their descendants.
type taskGroup struct {
	outer   *taskGroup
	owner   *worker
	members int // that are not complete
	joined  past
	opened  int // where its nodes begin among those of a graph being recorded
}

// TaskWait waits for the running task's children, and runs its descendants
// meanwhile. Given dependences, it waits only for what a task with them would.
func (t *Thread) TaskWait(dependences ...TaskClause) {
	if len(dependences) > 0 {
		r := newRecipe(t.Caller(), nil, dependences)
		r.undeferred = true
		t.create(r)
		return
	}
	task := t.enterRuntime()
	t.waitForChildren(task)
	if g := task.recording; g != nil {
		g.join(0)
	}
	t.leaveRuntime()
}

func (t *Thread) waitForChildren(task *Task) {
	t.waitFor(&task.joined, func() bool { return task.children == 0 })
	task.accesses, task.published = nil, false
}

// TaskGroup runs body, and waits for the tasks that it created and all their descendants.
func (t *Thread) TaskGroup(body func()) {
	t.EnterTaskGroup()
	body()
	t.LeaveTaskGroup()
}

// EnterTaskGroup opens a task group.
func (t *Thread) EnterTaskGroup() {
	task := t.enterRuntime()
	task.innermost = &taskGroup{outer: task.innermost, owner: t.worker}
	if g := task.recording; g != nil {
		task.innermost.opened = g.Len()
	}
	t.leaveRuntime()
}

// LeaveTaskGroup closes one.
func (t *Thread) LeaveTaskGroup() {
	task := t.enterRuntime()
	group := task.innermost
	t.waitFor(&group.joined, func() bool { return group.members == 0 })
	task.innermost = group.outer
	if g := task.recording; g != nil {
		g.joinGroup(group.opened)
	}
	t.leaveRuntime()
}

// TaskLoop makes a task of every grain trips from lo up to hi, and waits for
// them as a TaskGroup does. With a grain of 0 there is a task for each thread.
func (t *Thread) TaskLoop(lo, hi, grain int, body func(t *Thread, i int), clauses ...TaskClause) {
	site := t.Caller()
	if grain <= 0 {
		grain = (hi - lo + t.Threads() - 1) / t.Threads()
	}
	t.TaskGroup(func() {
		for from := lo; from < hi; from += min(grain, hi-from) {
			to := from + min(grain, hi-from)
			t.create(newRecipe(site, func(t *Thread) { t.each(from, to, func(i int) { body(t, i) }) }, clauses))
		}
	})
}

// TaskYield runs the descendants of the running task that are ready.
func (t *Thread) TaskYield() {
	task := t.enterRuntime()
	t.Flush()
	t.runReady(task)
	t.leaveRuntime()
	t.Sim().Threads.Yield()
}

func (t *Thread) runReady(task *Task) {
	t.serve(task, func() bool { return t.worker.find(task) == nil })
}

// Sleep lets simulated time pass.
func (t *Thread) Sleep(seconds float64) {
	sim := t.Sim()
	until := sim.Now() + engine.Nanoseconds(min(max(seconds, 0), engine.Never.Seconds())*1e9)
	sim.Threads.Yield()
	sim.Idle(max(until-sim.Now(), 0))
}

// waitFor runs descendants of the running task until done holds, and then orders the task after joined.
func (t *Thread) waitFor(joined *past, done func() bool) {
	// Tasks that were called in place have left their writes in this cache, and no stamp.
	if !done() || t.current().published {
		t.Flush()
		t.serve(t.current(), done)
		t.pay(cost{loads: 1})
		t.sync()
	}
	t.follow(joined.moment())
}

// throttle keeps a creator from running far ahead, and so bounds the tasks alive.
func (t *Thread) throttle(parent *Task) {
	p := parent.pool
	t.sync()
	if parent.children > p.limit && t.held == 0 {
		t.worker.throttled = true
		t.waitFor(&past{}, func() bool { return parent.children <= p.limit*3/4 })
		t.worker.throttled = false
	}
}

// drain runs tasks until the whole team has arrived and none is left.
func (t *Thread) drain(last bool) {
	task := t.enterRuntime()
	p := task.pool
	t.Flush()
	t.pay(cost{atomics: 1})
	t.sync()
	round := p.rounds
	p.arrived++
	p.ending, p.longest = last, max(p.longest, task.end.path)
	t.openBarrier(p)
	t.ring()
	t.serve(nil, func() bool { return p.rounds > round })
	t.follow(moment{p.fromOutside.stamps.Stamp(), p.longest})
	task.accesses, task.published = nil, false
}

func (t *Thread) openBarrier(p *pool) {
	if p.arrived == p.team.size && p.alive == 0 && (!p.ending || p.guest == nil) {
		p.arrived = 0
		p.rounds++
		for _, w := range p.workers {
			t.rouse(w)
		}
	}
}

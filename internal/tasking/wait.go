package tasking

import "github.com/swrun/swrun/internal/model/race"

// taskGroup counts the tasks that were created in it, and their descendants.
type taskGroup struct {
	outer   *taskGroup
	owner   *worker
	members int // that are not complete
	joined  past
	order   *race.Wait
	opened  int // where its nodes begin among those of a graph being recorded
}

// Wait waits for the running task's children, and runs its descendants meanwhile.
func (t *Thread) Wait() {
	task := t.enterRuntime()
	t.waitForChildren(task)
	if g := task.recording; g != nil {
		g.join(0)
	}
	t.leaveRuntime()
}

func (t *Thread) waitForChildren(task *Task) {
	t.waitFor(&task.joined, func() bool { return task.children == 0 })
	task.place().WaitedForChildren()
	task.accesses, task.published = nil, false
}

// EnterGroup opens a task group.
func (t *Thread) EnterGroup() {
	task := t.enterRuntime()
	task.innermost = &taskGroup{outer: task.innermost, owner: t.worker, order: task.place().OpenGroup()}
	if g := task.recording; g != nil {
		task.innermost.opened = g.Len()
	}
	t.leaveRuntime()
}

// LeaveGroup waits for the tasks that were created in it, and all their descendants.
func (t *Thread) LeaveGroup() {
	task := t.enterRuntime()
	group := task.innermost
	t.waitFor(&group.joined, func() bool { return group.members == 0 })
	task.innermost = group.outer
	group.order.Done()
	if g := task.recording; g != nil {
		g.joinGroup(group.opened)
	}
	t.leaveRuntime()
}

// Yield runs the descendants of the running task that are ready.
func (t *Thread) Yield() {
	task := t.enterRuntime()
	t.Sim().Flush()
	t.runReady(task)
	t.leaveRuntime()
	t.Sim().Threads.Yield()
}

func (t *Thread) runReady(task *Task) {
	t.serve(task, func() bool { return t.worker.find(task) == nil })
}

// waitFor runs descendants of the running task until done holds, and then orders the task after joined.
func (t *Thread) waitFor(joined *past, done func() bool) {
	// Tasks that were called in place have left their writes in this cache, and no stamp.
	if !done() || t.current().published {
		t.Sim().Flush()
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
	if parent.children > p.limit && t.Locks == 0 {
		t.worker.throttled = true
		t.waitFor(&past{}, func() bool { return parent.children <= p.limit*3/4 })
		t.worker.throttled = false
	}
}

// drain runs tasks until the whole team has arrived and none is left.
func (t *Thread) drain(last bool) {
	task := t.enterRuntime()
	p := task.pool
	t.Sim().Flush()
	t.pay(cost{atomics: 1})
	t.sync()
	round := p.rounds
	p.arrived++
	p.ending, p.longest = last, max(p.longest, task.end.path)
	t.openBarrier(p)
	t.sendWakeUps()
	t.serve(nil, func() bool { return p.rounds > round })
	t.worker.barriers++
	t.follow(moment{p.fromOutside.stamps.Stamp(), p.longest})
	task.accesses, task.published = nil, false
}

func (t *Thread) openBarrier(p *pool) {
	if p.arrived == p.team.Size && p.alive == 0 && (!p.ending || p.guest == nil) {
		p.arrived = 0
		p.rounds++
		for _, w := range p.workers {
			t.wakeIfDone(w)
		}
	}
}

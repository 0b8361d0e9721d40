package gomp

import (
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/memory"
)

func (t *Thread) runWhenReady(task *Task) {
	t.sync()
	task.awaited = true
	task.blockers--
	if task.blockers > 0 {
		t.waitFor(&past{}, func() bool { return task.blockers == 0 })
	}
	t.runInline(task)
}

// runInline runs a task as a call, with what its creator has in the cache.
func (t *Thread) runInline(task *Task) {
	if task.follows() {
		t.Flush()
	}
	t.execute(task, calling)
	t.conclude(task, false)
}

// runQueued runs a task that was handed over, and then any successor that it keeps for itself.
func (t *Thread) runQueued(task *Task) {
	for task != nil {
		t.BookAt(task.site)
		t.execute(task, dispatching.plus(cost{loads: task.bytes / (2 * memory.BlockBytes)}))
		task.end.stamp = t.release().stamp
		t.pay(reporting)
		task = t.conclude(task, true)
	}
	t.BookAt(t.current().site)
}

func (t *Thread) execute(task *Task, start cost) {
	w, outer := t.worker, t.task
	t.task, task.worker, w.turning = task, w, turning{task, outer}
	t.Sim().Later(w.begin)
	t.pay(start)
	t.Sim().Check.Consume(&task.before.stamps)
	task.end.path = max(task.end.path, task.before.path)
	if task.body != nil {
		t.leaveRuntime()
		t.scope(func() { t.callBody(task) })
		t.stretch(task)
		t.BookAt(task.site)
	}
	t.task, w.turning = outer, turning{task, outer}
	t.Sim().Later(w.finish)
}

// turning is the task that a worker is about to begin or finish, and the one that it runs it inside.
type turning struct{ task, outer *Task }

func (w *worker) beginTask(now engine.Time) { w.running, w.turning.task.taken = w.turning.task, now }

func (w *worker) finishTask(now engine.Time) {
	if task := w.turning.task; task.body != nil {
		w.stopClock(task, now)
		w.tasks++
		task.noteTime()
	}
	w.running, w.turning = w.turning.outer, turning{}
}

// conclude follows the end of a task's body. It may return a successor for the thread to run next.
func (t *Thread) conclude(task *Task, mayKeep bool) *Task {
	t.sync()
	for _, e := range task.fulfils {
		t.fulfil(e, task.end.path)
	}
	t.sync()
	task.accesses, task.joined = nil, past{}
	if e := task.detach; e != nil && !e.lets(task) {
		return nil
	}
	return t.retire(task, mayKeep)
}

// retire releases the successors of a complete task, and then whoever waits for it.
func (t *Thread) retire(task *Task, mayKeep bool) (kept *Task) {
	p, parent, successors := task.pool, task.parent, task.successors
	task.complete, task.successors = true, nil
	for _, next := range successors {
		next.before.add(task.end)
	}
	for _, next := range successors {
		if t.unblock(next, mayKeep && kept == nil) {
			kept = next
		}
	}
	t.sync()
	parent.children--
	parent.joined.add(task.end)
	t.rouse(parent.worker)
	if g := task.group; g != nil {
		g.members--
		g.joined.add(task.end)
		t.rouse(g.owner)
	}
	p.alive--
	t.Sim().Check.CountTask(task.serial)
	p.longest = max(p.longest, task.end.path)
	if t.cpe == nil || t.team != p.team {
		p.fromOutside.add(task.end)
	}
	t.openBarrier(p)
	t.ring()
	return kept
}

// unblock counts down what a task waits for, and schedules it at zero. It
// reports whether the thread should run it next, and so has skipped the queue.
func (t *Thread) unblock(task *Task, mayKeep bool) bool {
	t.pay(cost{atomics: 1})
	t.sync()
	task.blockers--
	switch {
	case task.blockers > 0:
	case task.awaited:
		t.rouse(task.parent.worker)
		t.ring()
	default:
		where := t.allocate(task)
		t.sync()
		if mayKeep && t.worker.wouldTakeNext(task, where) {
			return true
		}
		t.enqueue(task, where)
	}
	return false
}

func (t *Thread) callBody(task *Task) {
	switch {
	case task.whole:
		t.newTeam(1).runAlone(t, task.body)
	case task.node != nil && task.node.grouped:
		t.TaskGroup(func() { task.body(t) })
	default:
		task.body(t)
	}
}

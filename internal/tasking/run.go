package tasking

import (
	"github.com/swrun/swrun/internal/gofront"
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
	if task.spec.follows() {
		t.Sim().Flush()
	}
	t.execute(task, calling)
	t.conclude(task, false)
}

// runQueued runs a task that was handed over, and then any successor that it keeps for itself.
func (t *Thread) runQueued(task *Task) {
	for task != nil {
		gofront.Of(t).BookAt(task.spec.Site)
		t.execute(task, dispatching.plus(cost{loads: task.spec.bytes / (2 * memory.BlockBytes)}))
		task.end.stamp = t.release().stamp
		t.pay(reporting)
		task = t.conclude(task, true)
	}
	gofront.Of(t).BookAt(t.current().spec.Site)
}

func (t *Thread) execute(task *Task, start cost) {
	w, outer := t.worker, t.task
	t.task, task.worker, w.switching = task, w, switching{task, outer}
	t.Sim().Later(w.begin)
	t.pay(start)
	task.order.Start()
	t.Sim().Check.Consume(&task.before.stamps)
	task.end.path = max(task.end.path, task.before.path)
	if task.spec.Body != nil {
		t.leaveRuntime()
		t.callBody(task)
		t.stretch(task)
		gofront.Of(t).BookAt(task.spec.Site)
	}
	t.task, w.switching = outer, switching{task, outer}
	t.Sim().Later(w.finish)
}

// switching is the task that a worker is about to begin or finish, and the one that it runs it inside.
type switching struct{ task, outer *Task }

func (w *worker) beginTask(now engine.Time) {
	w.running, w.switching.task.taken = w.switching.task, now
}

func (w *worker) finishTask(now engine.Time) {
	if task := w.switching.task; task.spec.Body != nil {
		w.stopClock(task, now)
		w.tasks++
		task.noteTime()
	}
	w.running, w.switching = w.switching.outer, switching{}
}

// conclude follows the end of a task's body. It may return a successor for the thread to run next.
func (t *Thread) conclude(task *Task, mayKeep bool) *Task {
	t.sync()
	for _, e := range task.spec.Fulfils {
		t.fulfil(e, task.end.path)
	}
	t.sync()
	task.accesses, task.joined = nil, past{}
	if e := task.spec.Detach; e != nil && !e.completes(task) {
		return nil
	}
	return t.retire(task, mayKeep)
}

// retire releases the successors of a complete task, and then whoever waits for it.
func (t *Thread) retire(task *Task, mayKeep bool) (kept *Task) {
	p, parent, successors := task.pool, task.parent, task.successors
	task.complete, task.successors = true, nil
	task.order.End()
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
	t.wakeIfDone(parent.worker)
	if g := task.group; g != nil {
		g.members--
		g.joined.add(task.end)
		t.wakeIfDone(g.owner)
	}
	p.alive--
	t.Sim().Check.CountTask(task.serial)
	p.longest = max(p.longest, task.end.path)
	if !t.onCPE || t.team != p.team {
		p.fromOutside.add(task.end)
	}
	t.openBarrier(p)
	t.sendWakeUps()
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
		t.wakeIfDone(task.parent.worker)
		t.sendWakeUps()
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
	if task.spec.Whole {
		t.owner.RunAlone(task.spec.Body)
		return
	}
	t.owner.RunTask(task.spec.Body, task.node != nil && task.node.grouped)
}

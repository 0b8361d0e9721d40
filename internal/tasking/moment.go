package tasking

import (
	"github.com/swrun/swrun/internal/gofront"
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/race"
)

// moment is a point in a task, as the race check and the critical path know it.
type moment struct {
	stamp race.Stamp
	// path is when it would come with a CPE for every task, and a runtime that cost nothing.
	path engine.Time
}

// past is the moments that something must come after.
type past struct {
	stamps race.Stamps
	path   engine.Time
}

func (p *past) add(m moment) {
	p.stamps.Add(m.stamp)
	p.path = max(p.path, m.path)
}

func (p *past) moment() moment { return moment{p.stamps.Stamp(), p.path} }

// sync must come before the runtime's shared state is looked at or changed, with nothing paid between.
func (t *Thread) sync() engine.Time { return t.Sim().Present() }

// release flushes the cache, and returns the moment after which the thread's writes can be seen.
func (t *Thread) release() moment {
	t.Sim().Flush()
	return moment{stamp: t.Sim().Check.Release()}
}

// follow orders the running task after a moment.
func (t *Thread) follow(m moment) {
	t.Sim().Check.Follow(m.stamp)
	task := t.current()
	task.end.path = max(task.end.path, m.path)
}

// enterRuntime stops the running task's clock, and returns that task.
func (t *Thread) enterRuntime() *Task {
	now := t.sync()
	if t.worker == nil {
		t.joinPool(now)
	}
	task := t.current()
	gofront.Of(t).BookAt(task.spec.Site)
	t.worker.stopClock(task, now)
	return task
}

func (w *worker) stopClock(task *Task, now engine.Time) {
	if w.id != Anyone {
		spent := now - w.since
		w.busy += spent
		task.time += spent
		task.end.path += spent
	}
}

func (t *Thread) leaveRuntime() {
	t.Sim().Mark(&t.worker.since)
	gofront.Of(t).BookByStack()
	t.Sim().Check.RunsTask(t.current().place(), t.task != nil)
}

// round is the time between two of a team's barriers.
type round struct {
	pool     *pool
	barriers int
}

// place is the task as the race check knows it. An implicit task is a new one after each barrier.
func (task *Task) place() *race.Task {
	if task.parent == nil && (task.order == nil || task.orderRound != task.worker.barriers) {
		task.order, task.orderRound = race.NewRoot(round{task.pool, task.worker.barriers}), task.worker.barriers
	}
	return task.order
}

func (t *Thread) current() *Task {
	if t.task != nil {
		return t.task
	}
	return &t.worker.implicit
}

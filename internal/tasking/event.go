package tasking

import "github.com/swrun/swrun/internal/model/engine"

// Event is a word of main memory that tasks and threads can wait on. Any core
// can fulfil it. Fulfilments are counted, so one that comes early is not lost.
type Event struct {
	name             string
	fulfilled, spent int
	before           past
	attached         []*Task // that wait to start
	detached         []*Task // that have ended, and wait to be complete
	sleepers         []*worker
}

// NewEvent returns an event that is not fulfilled. The name appears in findings and graphs.
func NewEvent(name string) *Event { return &Event{name: name} }

func (e *Event) isFulfilled() bool { return e.fulfilled > e.spent }

// Fulfil flushes the cache, and releases all that waits for an event.
func (t *Thread) Fulfil(e *Event) {
	if t.worker == nil && t.onCPE { // any CPE may, even of a team that has no tasks
		t.fulfil(e, 0)
		return
	}
	task := t.enterRuntime()
	t.fulfil(e, 0)
	t.catchUp(task)
	t.leaveRuntime()
}

// catchUp has the MPE run the tasks that events have released, since no other core will.
func (t *Thread) catchUp(task *Task) {
	if p := task.pool; p.onMPE && !t.Sim().Threads.Shared() && !t.Sim().Machine().Launching() && p.queued > 0 {
		t.runReady(task)
	}
}

func (t *Thread) fulfil(e *Event, path engine.Time) {
	m := moment{t.release().stamp, path}
	t.pay(cost{instructions: 10, atomics: 1})
	t.sync()
	attached, detached := e.attached, e.detached
	e.fulfilled++
	e.before.stamps.Add(m.stamp)
	for _, w := range e.sleepers {
		t.wakeIfDone(w)
	}
	e.attached, e.detached, e.sleepers = nil, nil, nil
	t.sendWakeUps()
	for _, task := range attached {
		t.sync()
		task.before.add(m)
		task.pool.hold(task, -1)
		t.unblock(task, false)
	}
	for _, task := range detached {
		t.sync()
		task.pool.hold(task, -1)
		task.endAfter(m)
		t.retire(task, false)
	}
}

// Await waits until an event is fulfilled, and runs descendants of the running task meanwhile.
func (t *Thread) Await(e *Event) {
	t.enterRuntime()
	t.Sim().Flush()
	t.sync()
	w, spent, outer := t.worker, e.spent, t.worker.awaits
	if !e.isFulfilled() {
		e.sleepers = append(e.sleepers, w)
	}
	w.awaits = e
	t.serve(t.current(), func() bool { return e.fulfilled > spent })
	w.awaits = outer
	t.follow(e.before.moment())
	t.current().place().Synced()
	t.pay(cost{loads: 1})
	t.leaveRuntime()
}

// Rearm uses up one fulfilment of an event, if it has any.
func (t *Thread) Rearm(e *Event) {
	t.pay(cost{atomics: 1})
	t.sync()
	e.spent = min(e.spent+1, e.fulfilled)
}

// attachToEvents has a new task wait for the events that it is attached to.
func (task *Task) attachToEvents() {
	for _, e := range task.spec.Attach {
		if e.isFulfilled() {
			task.before.add(e.before.moment())
			continue
		}
		e.attached = append(e.attached, task)
		task.blockers++
		task.pool.hold(task, 1)
	}
}

// completes reports whether a detached task that has ended is complete. If not, the event keeps it.
func (e *Event) completes(task *Task) bool {
	if !e.isFulfilled() {
		e.detached = append(e.detached, task)
		task.pool.hold(task, 1)
		return false
	}
	task.endAfter(e.before.moment())
	return true
}

func (task *Task) endAfter(m moment) {
	var both past
	both.add(task.end)
	both.add(m)
	task.end = both.moment()
}

func (p *pool) hold(task *Task, events int) {
	p.held[task] += events
	if p.held[task] == 0 {
		delete(p.held, task)
	}
}

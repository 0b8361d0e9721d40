package gomp

import (
	"math/bits"

	"github.com/swrun/swrun/sim/cg"
	"github.com/swrun/swrun/sim/engine"
)

// queue is ready tasks in the order of dispatch, under a ticket lock in main memory.
type queue struct {
	front, back    *Task
	length, pinned int
	work           engine.Time
	stocked        *bool // nil if none can steal from it

	tickets, serving int
	opened           cg.Signal
	unlock           func(now engine.Time) // serveNext, bound once
}

// links is a task's place in its queue.
type links struct{ ahead, behind *Task }

// locked makes a change to a queue, which says how many entries it had to pass.
func (t *Thread) locked(p *pool, q *queue, change func() (passed int)) {
	t.sync()
	if p.onMPE {
		change()
		t.ring()
		return
	}
	ticket, taking := q.tickets, cost{atomics: 1}
	if q.tickets++; q.serving != ticket {
		t.pay(taking)
		t.Sim().AwaitLater(&q.opened, cg.Reason("waits for the lock of a task queue"), func() bool { return q.serving == ticket })
		t.sync()
		taking = cost{loads: 1}
	}
	// The queue's head is one load, and a search of its entries as many as one by halves takes.
	t.pay(taking.plus(cost{instructions: 15, loads: 1 + bits.Len(uint(change()))/2, stores: 2}))
	if q.unlock == nil {
		q.unlock = q.serveNext
	}
	t.Sim().Later(q.unlock)
	t.ring()
	t.pay(cost{stores: 1})
}

func (q *queue) serveNext(now engine.Time) {
	q.serving++
	q.opened.Notify(now)
}

// insert puts a task behind all that go before it, and returns how many it passed.
func (q *queue) insert(task *Task) (passed int) {
	var ahead *Task
	if q.front != nil && !task.goesBefore(q.front) {
		for ahead = q.back; task.goesBefore(ahead); ahead = ahead.ahead {
			passed++
		}
	}
	task.ahead, task.behind = ahead, *q.behind(ahead)
	*q.behind(task.ahead), *q.ahead(task.behind) = task, task
	q.count(task, 1)
	return passed
}

func (q *queue) remove(task *Task) {
	*q.behind(task.ahead), *q.ahead(task.behind) = task.behind, task.ahead
	task.links = links{}
	q.count(task, -1)
}

// behind is the link that points to what follows a task, or to the front for nil.
func (q *queue) behind(task *Task) **Task {
	if task == nil {
		return &q.front
	}
	return &task.behind
}

func (q *queue) ahead(task *Task) **Task {
	if task == nil {
		return &q.back
	}
	return &task.ahead
}

func (q *queue) count(task *Task, change int) {
	if q.length += change; q.stocked != nil {
		*q.stocked = q.length > 0
	}
	q.work += engine.Time(change) * task.estimate
	task.pool.queued += change
	if task.pinned() {
		q.pinned += change
	}
	for above := task.parent; above != nil; above = above.parent {
		above.queuedBelow += change
	}
}

func (task *Task) pinned() bool { return task.bound() && !task.pool.onMPE }

func (task *Task) goesBefore(other *Task) bool {
	if task.priority != other.priority {
		return task.priority > other.priority
	}
	return task.pool.scheduler.Dispatch(task, other)
}

func (task *Task) descendsFrom(ancestor *Task) bool {
	for task.depth > ancestor.depth {
		task = task.parent
	}
	return task == ancestor
}

package tasking

import "github.com/swrun/swrun/internal/model/engine"

// queue is ready tasks in the order of dispatch, under a ticket lock in main memory.
type queue struct {
	front, back    *Task
	length, pinned int
	work           engine.Time
	nonEmpty       *bool // nil if none can steal from it
	ticketLock
}

// links is a task's place in its queue.
type links struct{ ahead, behind *Task }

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
	q.length += change
	if q.nonEmpty != nil {
		*q.nonEmpty = q.length > 0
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

func (task *Task) pinned() bool { return task.spec.bound() && !task.pool.onMPE }

func (task *Task) goesBefore(other *Task) bool {
	if task.spec.Priority != other.spec.Priority {
		return task.spec.Priority > other.spec.Priority
	}
	return task.pool.scheduler.Dispatch(task, other)
}

func (task *Task) descendsFrom(ancestor *Task) bool {
	for task.depth > ancestor.depth {
		task = task.parent
	}
	return task == ancestor
}

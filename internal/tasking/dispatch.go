package tasking

import "fmt"

// allocate is the first phase of scheduling: it chooses a queue for a task that is ready.
func (t *Thread) allocate(task *Task) int {
	p := task.pool
	task.estimate = task.expectedTime()
	q := &p.table
	*q = Queues{pool: p, self: Anyone, now: t.sync()}
	if t.worker != nil && t.worker.pool == p {
		q.self = t.worker.id
	}
	var where int
	switch {
	case p.onMPE || task.spec.Whole:
		where = AtOnce
	case task.pinned():
		allowed := func(thread int) bool { return task.spec.allows(thread, q.Threads()) }
		where = q.least(func(thread int) bool { return allowed(thread) && p.workers[thread].reaches(task) }, q.lengthOf)
		if where == Anyone {
			where = q.least(allowed, q.lengthOf)
		}
		if where == Anyone {
			t.misuse(fmt.Sprintf("has made a task that is kept off every thread of its team of %d", q.Threads()),
				"list fewer threads in NotOn, or use more CPEs")
		}
	case task.spec.Near != Anyone && q.Threads() > 1:
		where = task.spec.Near % q.Threads()
	default:
		where = p.scheduler.Allocate(task, q)
	}
	if where < AtOnce || where >= q.Threads() {
		what := fmt.Sprintf("has a scheduler that allocates a task to thread %d, in a team of %d", where, q.Threads())
		t.misuse(what, "")
	}
	t.payForTable(q.looks)
	return where
}

// enqueue puts a task in a queue, and wakes a thread that can take it from there.
func (t *Thread) enqueue(task *Task, where int) {
	p := task.pool
	if task.spec.Whole && !p.onMPE && p.team.Size > 1 {
		t.postTarget(task)
		return
	}
	var owner *worker
	if where >= 0 {
		owner = p.workers[where]
	} else if where == AtOnce && p.scheduler.Steal && t.team == p.team && t.onCPE {
		owner = t.worker
	}
	q := &p.common
	if owner != nil && (task.pinned() || owner.reaches(task)) {
		q = &owner.queue
	}
	t.locked(p, q, func() int {
		passed := q.insert(task)
		if q != &p.common && owner.asleep {
			t.markAwake(owner)
		} else if q == &p.common || p.scheduler.Steal && !task.pinned() {
			t.wakeOneFor(task)
		}
		return passed
	})
}

// wakeOneFor finds a sleeper that may run a task. They take turns, which also
// puts unordered tasks on different CPEs, where the race check can tell them apart.
func (t *Thread) wakeOneFor(task *Task) {
	p := task.pool
	for i := 0; i < len(p.workers) && p.asleep > 0; i++ {
		p.turn++
		if p.turn == len(p.workers) {
			p.turn = 0
		}
		if w := p.workers[p.turn]; w.asleep && (w.scope == nil || w.scope.queuedBelow > 0) && w.accepts(task, w.scope) {
			t.markAwake(w)
			return
		}
	}
}

// reaches reports whether the thread can get at the locals that a task may share.
func (w *worker) reaches(task *Task) bool {
	tm := w.pool.team
	cpes := tm.Runtime.machine.Config.CPEs
	return task.home == nil || w.pool.onMPE || (tm.First+w.id)/cpes == (tm.First+task.home.id)/cpes
}

// accepts is OpenMP's rule for tied tasks: a thread that waits in a task runs
// only its descendants. That bounds the stack, and spares a task its own locks.
func (w *worker) accepts(task, scope *Task) bool {
	return w.reaches(task) && (scope == nil || task.descendsFrom(scope))
}

// wouldTakeNext reports whether a task, if it were queued, would be the thread's next.
func (w *worker) wouldTakeNext(task *Task, where int) bool {
	return task.pool == w.pool && !w.pool.onMPE && !task.spec.Whole && (where == w.id || where == AtOnce) &&
		w.accepts(task, w.scope) && (w.queue.front == nil || task.goesBefore(w.queue.front))
}

// find returns a queue with a task for the thread: its own, the common one, or one to steal from.
func (w *worker) find(scope *Task) *queue {
	p := w.pool
	switch {
	case p.queued == 0 || w.id == Anyone:
		return nil
	case w.choose(&w.queue, scope) != nil:
		return &w.queue
	case w.choose(&p.common, scope) != nil:
		return &p.common
	case !p.scheduler.Steal:
		return nil
	}
	if q := w.victim(w.id+1, len(p.workers), scope); q != nil {
		return q
	}
	return w.victim(0, w.id, scope)
}

// victim returns the first queue of a range of threads that has a task to steal.
func (w *worker) victim(from, to int, scope *Task) *queue {
	for i, nonEmpty := range w.pool.nonEmpty[from:to] {
		if nonEmpty {
			if q := &w.pool.workers[from+i].queue; w.choose(q, scope) != nil {
				return q
			}
		}
	}
	return nil
}

// choose is the second phase of scheduling: the first task of a queue that the thread may
// run. A thief takes the last, and so does a task that looks for its children among everyone's.
func (w *worker) choose(q *queue, scope *Task) *Task {
	own := q == &w.queue
	if scope != nil && scope.queuedBelow == 0 && (!own || q.pinned == 0) {
		return nil
	}
	next := q.ahead
	if own || q == &w.pool.common && (scope == nil || scope.parent == nil || w.pool.onMPE) {
		next = q.behind
	}
	for task := *next(nil); task != nil; task = *next(task) {
		if task.pinned() && own || !task.pinned() && w.accepts(task, scope) {
			return task
		}
	}
	return nil
}

func (w *worker) isThiefAt(q *queue) bool { return q != &w.queue && q != &w.pool.common }

// take returns a task of a queue whose lock the thread has, or nil if others have been quicker.
func (t *Thread) take(q *queue) (task *Task) {
	w := t.worker
	t.changeAndUnlock(w.pool, q, func() int {
		task = w.choose(q, w.scope)
		if task != nil {
			q.remove(task)
			if w.isThiefAt(q) {
				w.steals++
			}
		}
		return 0
	})
	return task
}

// giveAway moves a task that the thread may not run while it waits to the
// common queue, unless it can be stolen. It reports whether there was one.
func (t *Thread) giveAway() bool {
	q := &t.worker.queue
	task := q.front
	if task == nil || t.worker.pool.scheduler.Steal {
		return false
	}
	t.locked(task.pool, q, func() int {
		q.remove(task)
		return 0
	})
	t.enqueue(task, Anyone)
	return true
}

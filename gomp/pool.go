package gomp

import (
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/sim/cg"
)

// tasksPerThread is how many children a task may have alive before it must help with them.
const tasksPerThread = 64

// pool is the tasks of a team.
type pool struct {
	team          *team
	scheduler     Scheduler
	onMPE, logged bool
	workers       []*worker
	stocked       []bool  // whose queues are not empty, side by side for a thief to scan
	guest         *worker // the MPE, while it acts beside the team
	common        queue
	table         Queues // as the allocator in hand sees it
	lastCall      *call

	created, alive, queued, limit int
	asleep, turn                  int
	held                          map[*Task]int // by that many events

	// The barrier.
	arrived, rounds int
	ending          bool
	fromOutside     past

	started, longest engine.Time
}

// worker is a thread's part in a pool.
type worker struct {
	pool     *pool
	id       int // Anyone for a guest of CPEs, which runs no task
	queue    queue
	implicit Task
	running  *Task
	turning  turning
	call     *call // the latest that it has answered

	// While it waits, it runs only descendants of scope, if there is one.
	scope         *Task
	done          func() bool
	awaits        *Event
	throttled     bool
	asleep, rung  bool
	bell          cg.Signal
	since, busy   engine.Time
	tasks, steals int
	ldmBlocks     int // on its stack when it joined

	// Its errands are bound once, for a closure a task would cost more than they save.
	wasRung                 func() bool
	ringBell, begin, finish func(now engine.Time)
}

func newPool(tm *team, onMPE bool) *pool {
	p := &pool{team: tm, scheduler: tm.scheduler, onMPE: onMPE, lastCall: &call{}, limit: tasksPerThread * tm.size, held: map[*Task]int{}}
	if onMPE || tm.size == 1 {
		p.scheduler = inOrder()
	}
	p.stocked = make([]bool, tm.size)
	for id := range tm.size {
		p.workers = append(p.workers, p.newWorker(id))
		p.workers[id].queue.stocked = &p.stocked[id]
	}
	return p
}

func (p *pool) newWorker(id int) *worker {
	w := &worker{pool: p, id: id, call: p.lastCall}
	w.implicit = Task{recipe: &recipe{}, pool: p, worker: w, seed: uint64(id)}
	w.begin, w.finish = w.beginTask, w.finishTask
	w.wasRung = func() bool { return w.rung }
	w.ringBell = func(now engine.Time) {
		w.rung = true
		w.bell.Notify(now)
	}
	return w
}

// joinPool gives a thread its worker. A team whose threads need no waking gets its pool only now.
func (t *Thread) joinPool(now engine.Time) {
	tm := t.team
	if tm.pool == nil {
		if tm.size > 1 {
			t.misuse("uses tasks in a team whose barriers are the hardware's, from which no task can wake a CPE",
				"open the region with Host.Tasks, or give it the clause gomp.Tasking; the body of Thread.Target cannot use tasks")
		}
		tm.pool = newPool(tm, t.cpe == nil)
	}
	t.worker = tm.pool.workers[t.id]
	t.worker.since = now
	if t.id == 0 {
		tm.pool.started = now
	}
	if t.cpe != nil {
		t.worker.ldmBlocks = t.Sim().LDM.Depth()
	}
}

func (t *Thread) hasLocalsInLDM() bool {
	return t.cpe != nil && t.Sim().LDM.Depth() > t.worker.ldmBlocks
}

// serve runs tasks, or sleeps, until done holds. The cache must have been flushed.
func (t *Thread) serve(scope *Task, done func() bool) {
	t.sync()
	w := t.worker
	outerScope, outerDone := w.scope, w.done
	w.scope, w.done = scope, done
	if t.look == nil {
		t.look = t.lookForWork
	}
	for t.Sim().Steps(t.look); t.found != nil || !done(); t.Sim().Steps(t.look) {
		switch {
		case t.found != nil:
			t.runQueued(t.take(t.found))
		case t.isCalled():
			t.answer()
		case !t.giveAway():
			t.doze()
		}
	}
	w.scope, w.done = outerScope, outerDone
}

func (t *Thread) isCalled() bool {
	return t.task == nil && t.worker.id != Anyone && t.worker.call.next != nil
}

// lookForWork lines the thread up for a queue that has a task for it, unless it has better to do.
func (t *Thread) lookForWork() cg.Step {
	w := t.worker
	t.found = nil
	if w.done() || t.isCalled() {
		return nil
	}
	t.found = w.find(w.scope)
	if t.found == nil {
		return nil
	}
	if w.isThiefAt(t.found) {
		t.payForTable(len(w.pool.workers))
	}
	return t.lining(w.pool, t.found)
}

// doze marks the thread as idle, and polls its bell until that is rung.
func (t *Thread) doze() {
	w := t.worker
	p := w.pool
	w.asleep, w.rung = true, false
	p.asleep++
	if p.stalled() {
		t.liftLimit(p)
	}
	t.ring()
	t.pay(cost{loads: 1, atomics: 1})
	t.Sim().AwaitLater(&w.bell, w, w.wasRung)
	t.pay(cost{loads: 1})
}

func (p *pool) stalled() bool {
	if p.guest != nil {
		return p.asleep > len(p.workers)
	}
	return p.asleep == len(p.workers)
}

// liftLimit frees throttled creators, whose tasks may be waiting for what they have yet to do.
func (t *Thread) liftLimit(p *pool) {
	for w := range p.everyone {
		if w.throttled {
			p.limit = max(p.limit, 2*w.scope.children)
			t.rouse(w)
		}
	}
}

func (p *pool) everyone(yield func(*worker) bool) {
	for _, w := range p.workers {
		if !yield(w) {
			return
		}
	}
	if p.guest != nil {
		yield(p.guest)
	}
}

// rouse claims a sleeper whose wait is over.
func (t *Thread) rouse(w *worker) {
	if w.asleep && w.done() {
		t.claim(w)
	}
}

// claim marks a sleeper as awake, so that no other thread counts on it. A ring must follow.
func (t *Thread) claim(w *worker) {
	w.asleep = false
	w.pool.asleep--
	t.claimed = append(t.claimed, w)
}

func (t *Thread) ring() {
	for _, w := range t.claimed {
		t.Sim().Later(w.ringBell)
		t.pay(cost{stores: 1})
	}
	t.claimed = t.claimed[:0]
}

package tasking

import (
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/sim/cg"
)

// tasksPerThread is how many children a task may have alive before it must help with them.
const tasksPerThread = 64

// pool is the tasks of a team.
type pool struct {
	team          *Team
	scheduler     Scheduler
	onMPE, logged bool
	workers       []*worker
	nonEmpty      []bool  // whose queues are not empty, side by side for a thief to scan
	guest         *worker // the MPE, while it acts beside the team
	common        queue
	table         Queues // as the allocator in hand sees it
	lastTarget    *target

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
	pool      *pool
	id        int // Anyone for a guest of CPEs, which runs no task
	queue     queue
	implicit  Task
	running   *Task
	switching switching
	target    *target // the latest that it has joined

	// While it waits, it runs only descendants of scope, if there is one.
	scope         *Task
	done          func() bool
	awaits        *Event
	throttled     bool
	asleep, woken bool
	wakeUp        cg.Signal
	since, busy   engine.Time
	tasks, steals int
	barriers      int // that it has passed
	ldmBlocks     int // on its stack when it joined

	// Its deferred steps are bound once, for a closure a task would cost more than they save.
	wasWoken                     func() bool
	deliverWakeUp, begin, finish func(now engine.Time)
}

func newPool(tm *Team, onMPE bool) *pool {
	p := &pool{
		team: tm, scheduler: tm.Options.Scheduler, onMPE: onMPE, lastTarget: &target{},
		limit: tasksPerThread * tm.Size, held: map[*Task]int{},
	}
	if onMPE || tm.Size == 1 {
		p.scheduler = inOrder()
	}
	p.nonEmpty = make([]bool, tm.Size)
	for id := range tm.Size {
		p.workers = append(p.workers, p.newWorker(id))
		p.workers[id].queue.nonEmpty = &p.nonEmpty[id]
	}
	return p
}

func (p *pool) newWorker(id int) *worker {
	w := &worker{pool: p, id: id, target: p.lastTarget}
	w.implicit = Task{spec: &Spec{}, pool: p, worker: w, seed: uint64(id)}
	w.begin, w.finish = w.beginTask, w.finishTask
	w.wasWoken = func() bool { return w.woken }
	w.deliverWakeUp = func(now engine.Time) {
		w.woken = true
		w.wakeUp.Notify(now)
	}
	return w
}

// joinPool gives a thread its worker. A team whose threads need no waking gets its pool only now.
func (t *Thread) joinPool(now engine.Time) {
	tm := t.team
	if tm.pool == nil {
		if tm.Size > 1 {
			t.misuse("uses tasks in a team whose barriers are the hardware's, from which no task can wake a CPE",
				"open the region with Host.Tasks, or give it the clause gomp.Tasking; "+
					"the body of Thread.Target cannot use tasks")
		}
		tm.pool = newPool(tm, !t.onCPE)
	}
	t.worker = tm.pool.workers[t.id]
	t.worker.since = now
	if t.id == 0 {
		tm.pool.started = now
	}
	if t.onCPE {
		t.worker.ldmBlocks = t.Sim().LDM.Depth()
	}
}

func (t *Thread) hasLocalsInLDM() bool {
	return t.onCPE && t.Sim().LDM.Depth() > t.worker.ldmBlocks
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
	t.Sim().Steps(t.look)
	for t.found != nil || !done() {
		switch {
		case t.found != nil:
			t.runQueued(t.take(t.found))
		case t.hasTargetToJoin():
			t.joinTarget()
		case !t.giveAway():
			t.sleep()
		}
		t.Sim().Steps(t.look)
	}
	w.scope, w.done = outerScope, outerDone
}

func (t *Thread) hasTargetToJoin() bool {
	return t.task == nil && t.worker.id != Anyone && t.worker.target.next != nil
}

// lookForWork lines the thread up for a queue that has a task for it, unless it has better to do.
func (t *Thread) lookForWork() cg.Step {
	w := t.worker
	t.found = nil
	if w.done() || t.hasTargetToJoin() {
		return nil
	}
	t.found = w.find(w.scope)
	if t.found == nil {
		return nil
	}
	if w.isThiefAt(t.found) {
		t.payForTable(len(w.pool.workers))
	}
	return t.lockStep(w.pool, t.found)
}

// sleep marks the thread as idle, and polls its wake-up word until another writes it.
func (t *Thread) sleep() {
	w := t.worker
	p := w.pool
	w.asleep, w.woken = true, false
	p.asleep++
	if p.stalled() {
		t.liftLimit(p)
	}
	t.sendWakeUps()
	t.pay(cost{loads: 1, atomics: 1})
	t.Sim().AwaitLater(&w.wakeUp, w, w.wasWoken)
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
			t.wakeIfDone(w)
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

// wakeIfDone marks a sleeper as awake if its wait is over.
func (t *Thread) wakeIfDone(w *worker) {
	if w.asleep && w.done() {
		t.markAwake(w)
	}
}

// markAwake marks a sleeper as awake, so that no other thread counts on it. sendWakeUps must follow.
func (t *Thread) markAwake(w *worker) {
	w.asleep = false
	w.pool.asleep--
	t.toWake = append(t.toWake, w)
}

func (t *Thread) sendWakeUps() {
	for _, w := range t.toWake {
		t.Sim().Later(w.deliverWakeUp)
		t.pay(cost{stores: 1})
	}
	t.toWake = t.toWake[:0]
}

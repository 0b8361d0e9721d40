package gomp

import (
	"github.com/swrun/swrun/sim/engine"
	"github.com/swrun/swrun/sim/memory"
	"github.com/swrun/swrun/sim/race"
)

// Task is a task as a [Scheduler] sees it.
type Task struct {
	*recipe
	pool   *pool
	parent *Task // nil for a thread's implicit task
	depth  int
	serial int    // in the order of creation
	seed   uint64 // the same under every scheduler
	group  *taskGroup
	node   *node   // in the graph that records or replays it
	worker *worker // that runs it
	home   *worker // in whose core group it must stay, if any

	blockers   int // tasks and events that it still waits for, and its creator until that lets go
	successors []*Task
	before     past
	awaited    bool // its creator waits to run it
	included   bool // in a final task
	complete   bool
	end        moment

	kind                  *average
	estimate, time, taken engine.Time
	links

	family
}

// family is what a task knows of its children.
type family struct {
	created, children int  // the latter are not complete
	queuedBelow       int  // descendants in queues
	published         bool // it has handed children over since it last saw them all end
	joined            past
	innermost         *taskGroup
	accesses          *accesses
	recording         *Graph
}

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

// Task creates a task. Its body gets whichever thread runs it, and must use no
// other. It sees what its creator has written so far, private arrays included,
// and what the tasks that it depends on wrote. On the MPE it runs at once if it can.
func (t *Thread) Task(body func(*Thread), clauses ...TaskClause) {
	t.TaskAt(t.Caller(), body, clauses...)
}

// TaskAt is Task for a front end that has sites of its own. With no body, the task only waits.
func (t *Thread) TaskAt(site memory.Site, body func(*Thread), clauses ...TaskClause) {
	t.create(newRecipe(site, body, clauses))
}

func (t *Thread) create(r *recipe) {
	parent := t.enterRuntime()
	defer t.leaveRuntime()
	t.BookAt(r.site)
	r.sharesLDM = r.sharesLDM || t.hasLocalsInLDM()
	task := parent.child(r)
	if g := parent.recording; g != nil {
		g.record(task)
	}
	links := task.depend()
	task.listen()

	crowded := parent.children > parent.pool.limit
	mustWait, here := r.undeferred || task.included, t.mayRun(task)
	if mustWait && here {
		t.pay(links)
		t.runWhenReady(task)
	} else {
		t.submit(task, links, here)
	}
	if mustWait && !here {
		t.sync()
		t.waitFor(&past{}, func() bool { return task.complete })
		t.follow(task.end)
	}
	if mustWait && task.node != nil {
		parent.recording.join(len(parent.recording.open) - 1)
	}
	if t.catchUp(parent); crowded {
		t.throttle(parent)
	}
}

// child returns a new task, which its creator has yet to let go of.
func (parent *Task) child(r *recipe) *Task {
	p := parent.pool
	p.created++
	p.alive++
	parent.created++
	parent.children++
	task := &Task{
		recipe: r, pool: p, parent: parent, depth: parent.depth + 1, serial: p.created, seed: mix(parent.seed, uint64(parent.created)),
		group: parent.innermost, home: parent.home, blockers: 1, included: parent.final || parent.included, kind: p.team.runtime.kindOf(r),
	}
	task.innermost, task.before.path = task.group, parent.end.path
	if r.sharesLDM {
		task.home = parent.worker
	}
	if task.group != nil {
		task.group.members++
	}
	return task
}

func (t *Thread) mayRun(task *Task) bool {
	p := task.pool
	return p.onMPE || t.cpe != nil && !task.bound() && (!task.whole || p.team.size == 1)
}

// submit hands a new task over, or runs it if the scheduler says so.
func (t *Thread) submit(task *Task, links cost, mayRun bool) {
	if task.blockers > 1 {
		t.publish(task, links)
		t.unblock(task, false)
		return
	}
	task.blockers = 0
	where := t.allocate(task)
	if where == AtOnce && mayRun {
		t.pay(links)
		t.runInline(task)
		return
	}
	t.publish(task, links)
	t.enqueue(task, where)
}

// publish makes a new task, and all that its creator wrote, fit for another thread to see.
func (t *Thread) publish(task *Task, links cost) {
	written := t.release()
	t.pay(describing.plus(links).plus(cost{stores: max(task.bytes-descriptorData, 0) / wordBytes}))
	t.sync()
	task.before.add(written)
	t.lend(task)
}

// lend notes that a task may now run elsewhere.
func (t *Thread) lend(task *Task) {
	task.parent.published = true
	if task.sharesLDM && t.cpe != nil {
		t.Sim().Lend()
	}
}

func (t *Thread) runWhenReady(task *Task) {
	t.sync()
	task.awaited = true
	if task.blockers--; task.blockers > 0 {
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
		t.execute(task, dispatching)
		task.end = moment{t.release().stamp, task.end.path}
		t.pay(reporting)
		task = t.conclude(task, true)
	}
	t.BookAt(t.current().site)
}

func (t *Thread) execute(task *Task, start cost) {
	w, outer := t.worker, t.task
	task.taken = t.sync()
	t.task, task.worker, w.running = task, w, task
	t.pay(start)
	t.follow(task.before.moment())
	task.before = past{}
	if task.body != nil {
		t.leaveRuntime()
		t.scope(func() { t.callBody(task) })
		t.stretch(task)
		t.enterRuntime()
		w.tasks++
		task.noteTime()
	}
	t.sync()
	t.task, w.running = outer, outer
}

// conclude follows the end of a task's body. It may return a successor for the thread to run next.
func (t *Thread) conclude(task *Task, mayKeep bool) *Task {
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
	t.Sim().CountTask(task.serial)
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
	switch task.blockers--; {
	case task.blockers > 0:
	case task.awaited:
		t.rouse(task.parent.worker)
		t.ring()
	default:
		where := t.allocate(task)
		if t.sync(); mayKeep && t.worker.wouldTakeNext(task, where) {
			return true
		}
		t.enqueue(task, where)
	}
	return false
}

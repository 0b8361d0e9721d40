package tasking

import (
	"github.com/swrun/swrun/internal/gofront"
	"github.com/swrun/swrun/internal/model/check"
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/race"
)

// checkedLoans is for how many tasks of a kind the locals that they share in LDM are checked for races.
const checkedLoans = 1 << 12

// Task is a task as a [Scheduler] sees it.
type Task struct {
	spec   *Spec
	pool   *pool
	parent *Task // nil for a thread's implicit task
	depth  int
	serial int    // in the order of creation
	seed   uint64 // the same under every scheduler
	group  *taskGroup
	node   *node   // in the graph that it belongs to, if any
	worker *worker // that runs it
	home   *worker // in whose core group it must stay, if any

	blockers   int // tasks and events that it still waits for, and its creator until that lets go
	successors []*Task
	before     past
	awaited    bool // its creator waits to run it
	included   bool // in a final task
	complete   bool
	end        moment
	order      *race.Task // see place
	orderRound int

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

// Create creates a task.
func (t *Thread) Create(s *Spec) {
	parent := t.enterRuntime()
	defer t.leaveRuntime()
	gofront.Of(t).BookAt(s.Site)
	s.sharesLDM = s.sharesLDM || t.hasLocalsInLDM()
	task := parent.child(s)
	if g := parent.recording; g != nil {
		g.record(task)
	}
	links := task.depend()
	task.attachToEvents()
	if parent.accesses != nil && parent.accesses.forgot {
		t.Sim().Check.Limit(check.ManyTasks)
	}

	tooMany := parent.children > parent.pool.limit
	mustWait, here := s.Undeferred || task.included, t.mayRun(task)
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
	if mustWait {
		parent.place().WaitedFor(task.order)
	}
	if mustWait && task.node != nil {
		parent.recording.join(len(parent.recording.open) - 1)
	}
	t.catchUp(parent)
	if tooMany {
		t.throttle(parent)
	}
}

// child returns a new task, which its creator has yet to let go of.
func (parent *Task) child(s *Spec) *Task {
	p := parent.pool
	p.created++
	p.alive++
	parent.created++
	parent.children++
	task := &Task{
		spec: s, pool: p, parent: parent, depth: parent.depth + 1,
		serial: p.created, seed: mix(parent.seed, uint64(parent.created)),
		group: parent.innermost, home: parent.home, blockers: 1,
		included: parent.spec.Final || parent.included, kind: p.team.Runtime.kindOf(s),
	}
	task.innermost, task.before.path = task.group, parent.end.path
	if s.sharesLDM {
		task.home = parent.worker
	}
	var group *race.Wait
	if task.group != nil {
		task.group.members++
		group = task.group.order
	}
	task.order = parent.place().Child(group)
	if s.Whole || s.bound() || len(s.Attach) > 0 || s.Detach != nil || parent.recording != nil {
		task.order.Synced()
	}
	return task
}

func (t *Thread) mayRun(task *Task) bool {
	p := task.pool
	return p.onMPE || t.onCPE && !task.spec.bound() && (!task.spec.Whole || p.team.Size == 1)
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
	t.pay(describing.plus(links).plus(cost{stores: max(task.spec.bytes-descriptorData, 0) / wordBytes}))
	task.before.add(written)
	t.lend(task)
}

// lend notes that a task may now run elsewhere.
func (t *Thread) lend(task *Task) {
	task.parent.published = true
	if task.spec.sharesLDM && t.onCPE {
		t.sync()
		checked := task.kind.count < checkedLoans
		t.Sim().Check.Lend(checked)
		if !checked {
			t.Sim().Check.Limit(check.ManyTasks)
		}
	}
}

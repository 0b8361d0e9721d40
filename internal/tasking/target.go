package tasking

import "github.com/swrun/swrun/internal/gofront"

// target is a target region that is ready. Every thread joins them in the same order.
type target struct {
	task     *Task
	takePart func(Owner)
	next     *target
}

// CreateTarget creates a task that all the team's threads run together.
func (t *Thread) CreateTarget(s *Spec) {
	if t.task != nil {
		t.misuse("creates a target region inside a task, where its thread could not take part",
			"create it from the region's own code")
	}
	s.Whole, s.On, s.NotOn = true, nil, nil
	t.Create(s)
}

// postTarget tells the team that a region is ready.
func (t *Thread) postTarget(task *Task) {
	p := task.pool
	t.pay(cost{instructions: 15, stores: 1, atomics: 1})
	t.sync()
	p.lastTarget.next = &target{task: task, takePart: p.team.Owner.NewTarget(task.spec.Body)}
	p.lastTarget = p.lastTarget.next
	for _, w := range p.workers {
		if w.asleep && w.running == nil {
			t.markAwake(w)
		}
	}
	t.sendWakeUps()
}

// joinTarget takes part in the next region. The hardware's barrier opens and closes it.
func (t *Thread) joinTarget() {
	w := t.worker
	w.target = w.target.next
	task, takePart := w.target.task, w.target.takePart
	w.running, task.taken = task, t.sync()
	if t.id == 0 {
		t.Sim().Check.Acquire(task.before.stamps.Stamp())
	}
	t.pay(dispatching)
	t.owner.SyncTeam()
	start := t.sync()
	gofront.Of(t).BookByStack()
	takePart(t.owner)
	gofront.Of(t).BookAt(task.spec.Site)
	t.vary(mix(task.seed, uint64(t.id)), t.sync()-start)
	w.busy += t.sync() - start
	t.Sim().Flush()
	t.owner.SyncTeam()
	end := t.sync()
	w.running = nil
	if t.id != 0 {
		return
	}
	w.tasks++
	task.time = end - start
	task.end = moment{t.Sim().Check.Release(), task.before.path + task.time}
	task.noteTime()
	t.pay(reporting)
	t.runQueued(t.conclude(task, true))
}

// AddGuest lets a thread of the MPE act beside a team that has yet to start.
func (tm *Team) AddGuest(t *Thread) {
	p, id := tm.pool, Anyone
	if p.onMPE {
		id = 0
	}
	p.guest = p.newWorker(id)
	p.guest.implicit.seed = ^uint64(0)
	t.worker = p.guest
}

// RunAsGuest runs body on that thread. The team's region lasts until it returns.
func (t *Thread) RunAsGuest(body Body) {
	p := t.worker.pool
	t.leaveRuntime()
	t.owner.RunTask(body, false)
	t.enterRuntime()
	p.fromOutside.add(t.release())
	t.pay(cost{atomics: 1})
	t.sync()
	p.guest = nil
	if p.stalled() {
		t.liftLimit(p)
	}
	t.openBarrier(p)
	t.sendWakeUps()
	t.leaveRuntime()
}

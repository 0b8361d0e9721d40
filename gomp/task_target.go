package gomp

import (
	"github.com/swrun/swrun/internal/offload/cores"
)

// call is a target region that is ready. Every thread answers the calls in the same order.
type call struct {
	task *Task
	team *team
	next *call
}

// Target creates a task that is a whole target region: once it is ready, all
// the team's threads run body together, and may share loops in it. The CPEs
// start it themselves, so a graph of regions costs one launch.
func (t *Thread) Target(body func(*Thread), clauses ...TaskClause) {
	if t.task != nil {
		t.misuse("creates a target region inside a task, where its thread could not take part", "create it from the region's own code")
	}
	r := newRecipe(t.Caller(), body, clauses)
	r.whole, r.on, r.notOn = true, nil, nil
	t.create(r)
}

// summon calls the team to a region.
func (t *Thread) summon(task *Task) {
	p := task.pool
	t.pay(cost{instructions: 15, stores: 1, atomics: 1})
	t.sync()
	inner := *p.team
	inner.pool, inner.shares, inner.singles = nil, nil, 0
	p.lastCall.next = &call{task: task, team: &inner}
	p.lastCall = p.lastCall.next
	for _, w := range p.workers {
		if w.asleep && w.running == nil {
			t.claim(w)
		}
	}
	t.ring()
}

// answer takes part in the next region. The hardware's barrier opens and closes it.
func (t *Thread) answer() {
	w, tm := t.worker, t.team
	w.call = w.call.next
	task, inner := w.call.task, w.call.team
	w.running, task.taken = task, t.sync()
	if t.id == 0 {
		t.Sim().Check.Acquire(task.before.stamps.Stamp())
	}
	t.pay(dispatching)
	(*cores.CPE)(t.cpe).SyncRanks(tm.first, tm.size)
	start := t.sync()
	t.BookByStack()
	t.scope(func() { inner.run(t.cpe, task.body) })
	t.BookAt(task.site)
	t.vary(mix(task.seed, uint64(t.id)), t.sync()-start)
	w.busy += t.sync() - start
	t.Flush()
	(*cores.CPE)(t.cpe).SyncRanks(tm.first, tm.size)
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

// Meanwhile has the MPE run body while the CPEs are at work on the region, which
// lasts until it returns. It can fulfil and await events and, in a Target, create
// tasks for the first team. In the baseline, the two take turns on the MPE.
func Meanwhile(body func(mpe *Thread)) RegionClause {
	return func(r *region) { r.tasking, r.meanwhile = true, body }
}

// invite makes the MPE a guest of a team that has yet to start, if its region has a Meanwhile.
func (tm *team) invite() (visit func()) {
	if tm.meanwhile == nil {
		return nil
	}
	p, id := tm.pool, Anyone
	if p.onMPE {
		id = 0
	}
	p.guest = p.newWorker(id)
	p.guest.implicit.seed = ^uint64(0)
	return (&Thread{Core: tm.runtime.mpe.Core, team: tm.initialTeam(0, 0, 1), worker: p.guest}).visit
}

// beside is invite for a region that starts with no team, so the MPE keeps its tasks to itself.
func (r *region) beside() (visit func()) {
	if r.meanwhile == nil {
		return nil
	}
	return func() { r.runtime.Initial().perform(r.meanwhile) }
}

func (t *Thread) visit() {
	p := t.worker.pool
	t.leaveRuntime()
	t.scope(func() { p.team.meanwhile(t) })
	t.enterRuntime()
	p.fromOutside.add(t.release())
	t.pay(cost{atomics: 1})
	t.sync()
	p.guest = nil
	if p.stalled() {
		t.liftLimit(p)
	}
	t.openBarrier(p)
	t.ring()
	t.leaveRuntime()
}

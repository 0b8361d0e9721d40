package gomp

import (
	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/offload/cores"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/sim/cg"
)

// team is the threads that barriers and loops bind to.
type team struct {
	*region
	span
	number, teams int     // its place in the league
	parent        *Thread // that forked it; nil for an initial thread's team
	// shares holds the state of each loop and reduction that only some of the threads have reached.
	shares  map[int]*share
	singles int
	pool    *pool

	// The barrier of threads that take turns on the MPE.
	arrivals int
	arrived  cg.Signal
}

func (r *region) initialTeam(rank, number, teams int) *team {
	return &team{region: r, span: span{rank, 1}, number: number, teams: teams}
}

func (t *Thread) newTeam(size int) *team {
	outer := t.team
	return &team{region: outer.region, span: span{outer.first + t.id, size}, number: outer.number, teams: outer.teams, parent: t}
}

// run makes a CPE one of the team's threads.
func (tm *team) run(c *athread.CPE, body func(*Thread)) {
	t := &Thread{Core: c.Core, cpe: c, team: tm, id: c.Rank() - tm.first, rank: c.Rank()}
	t.perform(body)
	t.storePartials()
}

// runAlone makes a thread the only one of a new team.
func (tm *team) runAlone(outer *Thread, body func(*Thread)) {
	if outer.cpe != nil {
		tm.run(outer.cpe, body)
		return
	}
	(&Thread{Core: outer.Core, team: tm, rank: outer.rank}).perform(body)
}

// prepare gives the team its pool before any thread starts, if the region has tasks.
func (tm *team) prepare(onMPE bool) {
	if tm.tasking {
		tm.pool = newPool(tm, onMPE)
		tm.pool.logged = true
	}
}

// perform runs the thread's implicit task, and then the team's remaining tasks.
func (t *Thread) perform(body func(*Thread)) {
	if t.team.pool != nil {
		t.joinPool(t.sync())
	}
	body(t)
	t.FinishTasks()
}

// FinishTasks is the end of a region, or of the program: it runs the team's tasks until none is left.
func (t *Thread) FinishTasks() {
	p := t.team.pool
	if p == nil || t.finished {
		return
	}
	t.finished = true
	t.drain(true)
	t.leaveRuntime()
	if log := t.team.log; log != nil && t.id == 0 && p.logged {
		log.Runs = append(log.Runs, p.result(t.sync()))
	}
}

func (tm *team) counter() memory.Addr { return tm.runtime.word(tm.first, counterWord) }

// share is what a team has in common in one loop or reduction.
type share struct {
	reached int // by that many threads
	taken   int // trips handed out
	turn    int // the first trip whose ordered section is not over
	value   any
}

// nextShare returns the state of the thread's next construct. The thread must
// be in step with its team's other groups, as it is inside an atomic.
func (t *Thread) nextShare() *share {
	tm := t.team
	t.shares++
	s := tm.shares[t.shares]
	if s == nil {
		if tm.shares == nil {
			tm.shares = map[int]*share{}
		}
		s = &share{}
		tm.shares[t.shares] = s
	}
	s.reached++
	if s.reached == tm.size {
		delete(tm.shares, t.shares)
	}
	return s
}

// Thread is one CPE's, or the MPE's, part in a region.
type Thread struct {
	*mem.Core
	// Data is for the front end that runs the thread.
	Data any

	cpe      *athread.CPE // nil on the MPE
	team     *team
	crew     *crew // the CPEs that it can fork, if any
	id, rank int
	// How many of each the thread has been through.
	shares, singles int
	reductions      []any
	ordered         *Workshare // the ordered loop that it is in
	task            *Task      // nil in its implicit task
	worker          *worker    // nil until its team has tasks
	claimed         []*worker  // sleepers whose bells it has yet to ring
	ticket          ticket
	found           *queue  // what its latest look for work lined it up for
	look            cg.Step // lookForWork, bound once
	held            int     // locks
	finished        bool
}

// ID is the thread's number in its team.
func (t *Thread) ID() int { return t.id }

// Threads is the size of the team.
func (t *Thread) Threads() int { return t.team.size }

// Team is the number of the thread's team.
func (t *Thread) Team() int { return t.team.number }

// Teams is the number of teams in the region.
func (t *Thread) Teams() int { return t.team.teams }

// Parent is the thread that forked this one's team, or nil if this is an initial thread.
func (t *Thread) Parent() *Thread { return t.team.parent }

// CPE is the core under the thread, for Athread calls inside a region. It is nil on the MPE.
func (t *Thread) CPE() *athread.CPE { return t.cpe }

// StackInLDM reports where the thread's automatic arrays lie. The serial part
// of a region has them in main memory, where the threads that it forks can reach them.
func (t *Thread) StackInLDM() bool { return t.cpe != nil && t.Parent() != nil && !t.team.stackInMain }

// aloneOnMPE reports whether there is nobody to share with or wait for, so that constructs are free.
func (t *Thread) aloneOnMPE() bool { return t.cpe == nil && t.team.size == 1 }

// Private returns an automatic array of n uncleared elements. It lies on the
// thread's stack until the region ends, or the loop trip that asked for it.
func Private[T mem.Elem](t *Thread, name string, n int) *mem.Array[T] {
	defer t.Pin(t.Pin(t.Caller()))
	switch {
	case t.cpe == nil:
		return cores.HostAutomatic[T]((*cores.MPE)(t.team.runtime.mpe), name, n)
	case t.StackInLDM():
		return athread.Local[T](t.cpe, name, n)
	}
	return cores.Automatic[T]((*cores.CPE)(t.cpe), name, n)
}

// scope runs f, and releases the private arrays that it took.
func (t *Thread) scope(f func()) {
	switch {
	case t.cpe != nil:
		(*cores.CPE)(t.cpe).Scope(f)
	case t.Sim().Threads.Shared(): // other threads' arrays may lie above them by then
		f()
	default:
		(*cores.MPE)(t.team.runtime.mpe).Scope(f)
	}
}

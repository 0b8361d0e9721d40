// Package openmp is the OpenMP runtime on the task server: target regions, teams,
// forks, work sharing, barriers and locks. Package gomp offers it to Go kernels,
// and the compiled front end to C and Fortran.
//
// A region either runs on every CPE or, in the standard's form, starts on one
// and forks the others. On the host it is a team of one on the MPE.
//
// The Thread of package gomp is defined as that of this package, so a pointer to
// one converts to a pointer to the other. It inherits no methods.
package openmp

import (
	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/internal/gofront"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/offload/cores"
	"github.com/swrun/swrun/internal/tasking"
	"github.com/swrun/swrun/server"
)

// Runtime runs the regions of one MPE.
type Runtime struct {
	mpe    *cores.MPE
	server *server.Server
	// words is the main memory of the runtime's own counters, locks and partial results.
	words     memory.Addr
	criticals map[string]*Lock
	locks     int
	tasks     *tasking.Runtime
	mailboxes *mailboxes // nil until a region can fork
	// site marks the stores of partial results, so that they leave the MPE's caches.
	site memory.Site
}

// New returns a runtime that launches through s.
func New(mpe *athread.MPE, s *server.Server) *Runtime {
	words := mpe.Process().Machine.Memory.Reserve(runtimeBytes)
	return &Runtime{
		mpe: (*cores.MPE)(mpe), server: s, words: words, criticals: map[string]*Lock{},
		tasks: tasking.NewRuntime(mpe.Process().Machine), site: gofront.Caller(mpe),
	}
}

// The layout of Runtime.words.
const (
	wordBytes    = 8
	partialsAt   = 0
	blocksAt     = 64 << 10 // a block for each rank, for the team and the fork group that it heads
	locksAt      = 256 << 10
	runtimeBytes = 1 << 20
	lockSlots    = (runtimeBytes - locksAt) / memory.BlockBytes
)

// The words of a rank's block.
const (
	counterWord = iota // dynamic loops and singles contend for it
	turnWord           // how far an ordered loop has come
	forkWord
	joinWord
)

func (rt *Runtime) word(rank, which int) memory.Addr {
	return rt.words + blocksAt + memory.Addr(rank*memory.BlockBytes+which*wordBytes)
}

// Target runs body on every CPE, and waits for it.
func (rt *Runtime) Target(body func(*Thread), clauses ...RegionClause) {
	r := rt.newRegion(clauses)
	teams := r.teamsByRank()
	r.launch(teams[0].addGuest(), func(c *cores.CPE) { teams[c.Rank()].run(c, body) })
}

func (r *region) teamsByRank() []*team {
	spans := r.deal(r.TeamsPerGroup * r.Groups)
	teams := make([]*team, 0, len(r.partials))
	for number, s := range spans {
		tm := (&Thread{team: r.initialTeam(s.first, number, len(spans))}).newTeam(s.size)
		tm.tasks.Prepare(false)
		for range s.size {
			teams = append(teams, tm)
		}
	}
	return teams
}

// TargetSerial is the standard's target construct: it runs body on CPE 0 alone,
// which can set the others to work with [Thread.Parallel] and [Thread.League].
func (rt *Runtime) TargetSerial(body func(*Thread), clauses ...RegionClause) {
	r := rt.newRegion(clauses)
	all := r.allInOneGroup()
	r.launch(r.beside(), func(c *cores.CPE) { all.run(c, body) })
}

func (r *region) allInOneGroup() *forkGroup {
	if r.runtime.mailboxes == nil {
		r.runtime.mailboxes = newMailboxes(r.runtime.mpe)
	}
	return r.newForkGroup(span{0, len(r.partials)}, 0, 1)
}

// Step is a region of a TargetSequence: one of Target if it is OnEveryCPE, and otherwise of TargetSerial.
type Step struct {
	Body       func(*Thread)
	OnEveryCPE bool
	Clauses    []RegionClause
}

// TargetSequence runs regions one after another in one launch. The CPEs meet at a barrier between them.
func (rt *Runtime) TargetSequence(steps []Step) {
	var kernels []func(*cores.CPE)
	for _, step := range steps {
		r := rt.newRegion(step.Clauses)
		if step.OnEveryCPE {
			teams := r.teamsByRank()
			kernels = append(kernels, func(c *cores.CPE) { teams[c.Rank()].run(c, step.Body) })
		} else {
			all := r.allInOneGroup()
			kernels = append(kernels, func(c *cores.CPE) { all.run(c, step.Body) })
		}
	}
	rt.Target(func(t *Thread) {
		for i, kernel := range kernels {
			if i > 0 {
				t.Sim().Check.EndRegion()
				t.Barrier()
			}
			kernel(t.cpe)
		}
	})
}

// Initial returns the MPE's thread outside every region.
func (rt *Runtime) Initial(clauses ...RegionClause) *Thread {
	t := &Thread{}
	rt.Restart(t, clauses...)
	return t
}

// Restart makes t a new initial thread, in place, so that those who hold it need not know.
func (rt *Runtime) Restart(t *Thread, clauses ...RegionClause) {
	r := &region{runtime: rt}
	r.apply(clauses)
	r.initialTeam(0, 0, 1).initThread(t, rt.mpe.Core, nil, 0, 0)
}

// Host runs body on the MPE, as a team of one, with no launch.
func (rt *Runtime) Host(body func(*Thread), clauses ...RegionClause) {
	process := rt.mpe.Process()
	process.HostOnly("opens a region", "open it from the host, after this one")
	process.Enter()
	rt.mpe.Sim().Threads.Keep(func() { rt.mpe.Scope(func() { rt.onMPE(body, clauses) }) })
	process.Leave()
}

func (rt *Runtime) onMPE(body func(*Thread), clauses []RegionClause) {
	t := rt.Initial(clauses...)
	t.team.tasks.Prepare(true)
	perform := func() { t.perform(body) }
	switch guest := t.team.addGuest(); {
	case guest != nil:
		turns := []func(){perform, guest}
		t.Sim().Threads.Share(len(turns), func(i int) { turns[i]() })
	case t.team.mayRepeat():
		t.meter().InStretches(perform)
	default:
		perform()
	}
}

// HostThreads runs body as a team whose threads take turns on the MPE. It is
// the baseline of a region that has its number of threads built in.
func (rt *Runtime) HostThreads(threads int, body func(*Thread), clauses ...RegionClause) {
	rt.Host(func(t *Thread) { t.TakeTurns(threads, body) }, clauses...)
}

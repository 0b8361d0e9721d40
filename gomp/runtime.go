// Package gomp is OpenMP offload on the task server: target regions, teams and
// threads, loop schedules, barriers, critical sections, locks and reductions.
//
// A region is written once. Offloaded, it runs on every CPE; on the host, as a
// team of one on the MPE, which is the baseline of every speedup. A region in
// the standard's form starts on one CPE instead, and forks the others.
package gomp

import (
	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/offload/cores"
	"github.com/swrun/swrun/server"
)

// Runtime runs the regions of one MPE.
type Runtime struct {
	mpe    *athread.MPE
	server *server.Server
	// words is the main memory of the runtime's own counters, locks and partial results.
	words     memory.Addr
	criticals map[string]*Lock
	locks     int
	kinds     map[kind]*average // recorded task times
	mailboxes *mailboxes        // nil until a region can fork
	// site marks the stores of partial results, so that they leave the MPE's caches.
	site memory.Site
}

// New returns a runtime that launches through s.
func New(mpe *athread.MPE, s *server.Server) *Runtime {
	words := mpe.Process().Machine.Memory.Reserve(runtimeBytes)
	return &Runtime{mpe: mpe, server: s, words: words, criticals: map[string]*Lock{}, kinds: map[kind]*average{}, site: mpe.Caller()}
}

// The layout of Runtime.words.
const (
	wordBytes    = 8
	partialsAt   = 0
	blocksAt     = 64 << 10 // a block for each rank, for the team and the crew that it heads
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

// A RegionClause modifies a target region.
type RegionClause func(*region)

// Teams splits each core group into n teams of whole rows, as libvnest does. A
// group has as many teams as rows at most. Without it a region is one team.
func Teams(n int) RegionClause { return func(r *region) { r.teamsPerGroup = max(n, 1) } }

// OneGroup keeps a region on the first core group.
func OneGroup() RegionClause { return func(r *region) { r.groups = 1 } }

// StackInMain puts the region's private arrays in main memory, as device(1) does.
func StackInMain() RegionClause { return func(r *region) { r.stackInMain = true } }

// Target runs body on every CPE, and waits for it.
func (rt *Runtime) Target(body func(*Thread), clauses ...RegionClause) {
	r := rt.newRegion(clauses)
	spans := r.deal(r.teamsPerGroup * r.groups)
	teams := make([]*team, 0, len(r.partials)) // by rank
	for number, s := range spans {
		tm := (&Thread{team: r.initialTeam(s.first, number, len(spans))}).newTeam(s.size)
		tm.prepare(false)
		for range s.size {
			teams = append(teams, tm)
		}
	}
	r.launch(teams[0].invite(), func(c *athread.CPE) { teams[c.Rank()].run(c, body) })
}

// TargetSerial is the standard's target construct: it runs body on CPE 0 alone,
// which can set the others to work with [Thread.Parallel] and [Thread.League].
func (rt *Runtime) TargetSerial(body func(*Thread), clauses ...RegionClause) {
	r := rt.newRegion(clauses)
	if rt.mailboxes == nil {
		rt.mailboxes = newMailboxes(rt.mpe)
	}
	all := r.newCrew(span{0, len(r.partials)}, 0, 1)
	r.launch(r.beside(), func(c *athread.CPE) { all.work(c, body) })
}

// Initial returns the MPE's thread outside every region.
func (rt *Runtime) Initial(clauses ...RegionClause) *Thread {
	r := &region{runtime: rt}
	for _, clause := range clauses {
		clause(r)
	}
	return &Thread{Core: rt.mpe.Core, team: r.initialTeam(0, 0, 1)}
}

// Host runs body on the MPE, as a team of one, with no launch.
func (rt *Runtime) Host(body func(*Thread), clauses ...RegionClause) {
	process := rt.mpe.Process()
	process.HostOnly("opens a region", "open it from the host, after this one")
	process.Enter()
	rt.mpe.Sim().Threads.Keep(func() { (*cores.MPE)(rt.mpe).Scope(func() { rt.onMPE(body, clauses) }) })
	process.Leave()
}

func (rt *Runtime) onMPE(body func(*Thread), clauses []RegionClause) {
	t := rt.Initial(clauses...)
	t.team.prepare(true)
	guest := t.team.invite()
	if guest == nil {
		t.perform(body)
		return
	}
	turns := []func(){func() { t.perform(body) }, guest}
	t.Sim().Threads.Share(len(turns), func(i int) { turns[i]() })
}

// HostThreads runs body as a team whose threads take turns on the MPE. It is
// the baseline of a region that has its number of threads built in.
func (rt *Runtime) HostThreads(threads int, body func(*Thread), clauses ...RegionClause) {
	rt.Host(func(t *Thread) { t.TakeTurns(threads, body) }, clauses...)
}

// Package gomp is OpenMP offload on the task server: target regions, teams and
// threads, loop schedules, barriers, critical sections and reductions.
//
// A region is written once. Offloaded, it runs on every CPE; on the host, as a
// team of one on the MPE, which is the baseline of every speedup.
package gomp

import (
	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/server"
	"github.com/swrun/swrun/sim/memory"
)

// Runtime runs the regions of one MPE.
type Runtime struct {
	mpe    *athread.MPE
	server *server.Server
	// words is the main memory of the runtime's own counters, locks and partial results.
	words     memory.Addr
	criticals map[string]*athread.Lock
	// site marks the stores of partial results, so that they leave the MPE's caches.
	site memory.Site
}

// New returns a runtime that launches through s.
func New(mpe *athread.MPE, s *server.Server) *Runtime {
	words := mpe.Process().Machine.Memory.Reserve(runtimeBytes)
	return &Runtime{mpe: mpe, server: s, words: words, criticals: map[string]*athread.Lock{}, site: mpe.Caller()}
}

// The layout of Runtime.words.
const (
	partialBytes  = 8
	partialsAt    = 0
	countersAt    = 64 << 10 // one block for each team
	criticalsAt   = 256 << 10
	runtimeBytes  = 1 << 20
	criticalSlots = (runtimeBytes - criticalsAt) / memory.BlockBytes
)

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
	r := &region{runtime: rt, groups: rt.mpe.Groups(), stackInMain: rt.mpe.Process().Machine.Config.StackInMain}
	for _, clause := range clauses {
		clause(r)
	}
	threads := r.form(rt.mpe.CPEs())
	rt.server.Launch(r.groups, func(c *athread.CPE) {
		t := &threads[c.Rank()]
		t.Core, t.cpe = c.Core, c
		body(t)
		t.storePartials()
	})
	rt.loadPartials(threads)
}

// Host runs body on the MPE, as a team of one, with no launch.
func (rt *Runtime) Host(body func(*Thread)) {
	process := rt.mpe.Process()
	process.HostOnly("opens a region", "open it from the host, after this one")
	r := &region{runtime: rt, teams: 1}
	process.Enter()
	rt.mpe.Scope(func() { body(&Thread{Core: rt.mpe.Core, team: &team{region: r, size: 1}}) })
	process.Leave()
}

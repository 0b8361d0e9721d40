package gomp

import (
	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/sim/chip"
	"github.com/swrun/swrun/sim/memory"
)

// region is one execution of a target construct.
type region struct {
	runtime       *Runtime
	groups        int
	teamsPerGroup int // 0: one team over all groups
	teams         int
	stackInMain   bool
}

// team is the threads that barriers and loops bind to.
type team struct {
	*region
	id, size int
	firstCPE int
	// shares holds the state of each loop, single and reduction that some of the threads have reached.
	shares  map[int]*share
	singles int
}

// form deals the CPEs into teams, and returns their threads by rank.
func (r *region) form(cpes int) []Thread {
	threads := make([]Thread, 0, r.groups*cpes)
	add := func(firstCPE, size int) {
		tm := &team{region: r, id: r.teams, size: size, firstCPE: firstCPE}
		for id := range size {
			threads = append(threads, Thread{team: tm, id: id, rank: len(threads)})
		}
		r.teams++
	}
	if r.teamsPerGroup == 0 {
		add(0, r.groups*cpes)
		return threads
	}
	rows := (cpes + chip.Columns - 1) / chip.Columns
	teams := min(r.teamsPerGroup, rows)
	for range r.groups {
		for i := range teams {
			from, to := evenShare(rows, teams, i)
			add(from*chip.Columns, min(to*chip.Columns, cpes)-from*chip.Columns)
		}
	}
	return threads
}

// counter is the word that the team's dynamic loops and singles contend for.
func (tm *team) counter() memory.Addr {
	return tm.runtime.words + countersAt + memory.Addr(tm.id*memory.BlockBytes)
}

// Thread is one CPE's, or the MPE's, part in a region.
type Thread struct {
	*mem.Core
	cpe      *athread.CPE // nil on the MPE
	team     *team
	id, rank int
	// How many of each the thread has been through.
	shares, singles int
	reductions      []any
}

// ID is the thread's number in its team.
func (t *Thread) ID() int { return t.id }

// Threads is the size of the team.
func (t *Thread) Threads() int { return t.team.size }

// Team is the number of the thread's team.
func (t *Thread) Team() int { return t.team.id }

// Teams is the number of teams in the region.
func (t *Thread) Teams() int { return t.team.teams }

// CPE is the core under the thread, for Athread calls inside a region. It is nil on the MPE.
func (t *Thread) CPE() *athread.CPE { return t.cpe }

// Private returns an automatic array of n uncleared elements. It lies on the
// thread's stack until the region ends, or the loop trip that asked for it.
func Private[T mem.Elem](t *Thread, name string, n int) *mem.Array[T] {
	defer t.Pin(t.Pin(t.Caller()))
	switch {
	case t.cpe == nil:
		return athread.HostAutomatic[T](t.team.runtime.mpe, name, n)
	case t.team.stackInMain:
		return athread.Automatic[T](t.cpe, name, n)
	}
	return athread.Local[T](t.cpe, name, n)
}

// scope runs f, and releases the private arrays that it took.
func (t *Thread) scope(f func()) {
	if t.cpe == nil {
		t.team.runtime.mpe.Scope(f)
	} else {
		t.cpe.Scope(f)
	}
}

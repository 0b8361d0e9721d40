package openmp

import (
	"github.com/swrun/swrun/internal/gofront"
	"github.com/swrun/swrun/sim/cg"
)

// Flush writes back and empties the thread's cache. On the MPE it does nothing.
func (t *Thread) Flush() { t.meter().Do(0, t.Fixed().Flush) }

// Barrier waits for the whole team. As OpenMP implies, it flushes the cache, so
// what each thread wrote before it, all can read after it.
func (t *Thread) Barrier() {
	if t.team.size > t.team.runtime.mpe.CPEs() {
		t.Sim() // the groups do not stay apart
	}
	t.meter().Do(0, func() { t.tasks.Barrier(t.meetTeam) })
}

func (t *Thread) meetTeam() {
	tm := t.team
	switch {
	case t.cpe != nil:
		t.Sim().Flush()
		t.SyncTeam()
	case tm.size > 1:
		all := (tm.arrivals/tm.size + 1) * tm.size
		tm.arrivals++
		t.Sim().Await(&tm.arrived, cg.Reason("waits at a barrier"), func() bool { return tm.arrivals >= all })
	}
}

// WinsSingle reports whether the thread is the first of its team to reach its next single construct.
func (t *Thread) WinsSingle() bool {
	won := t.meter().AskAll(0, func() (won gofront.Answer) {
		t.singles++
		t.atomically(func() bool {
			if t.team.singles < t.singles {
				t.team.singles, won[0] = t.singles, 1
			}
			return won[0] != 0
		})
		return won
	})
	return won[0] != 0
}

// atomically runs op as one atomic on the team's counter. It orders nothing else.
func (t *Thread) atomically(op func() (wrote bool)) {
	if t.cpe == nil {
		op()
		return
	}
	t.Sim().Atomic(0, t.team.counter(), wordBytes, cg.Relaxed, op)
}

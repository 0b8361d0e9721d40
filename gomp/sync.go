package gomp

import (
	"github.com/swrun/swrun/internal/offload/cores"
	"github.com/swrun/swrun/sim/cg"
)

// Flush writes back and empties the thread's cache. On the MPE it does nothing.
func (t *Thread) Flush() { t.Sim().Flush() }

// Barrier waits for the whole team. As OpenMP implies, it flushes the cache, so
// what each thread wrote before it, all can read after it.
func (t *Thread) Barrier() {
	tm := t.team
	if t.task != nil {
		t.misuse("reaches a barrier inside a task, which the rest of the team is not in", "wait with TaskWait or TaskGroup, and share a loop with TaskLoop")
	}
	if tm.pool != nil {
		t.drain(false)
		defer t.leaveRuntime()
	}
	switch {
	case t.cpe != nil:
		t.Flush()
		(*cores.CPE)(t.cpe).SyncRanks(tm.first, tm.size)
	case tm.size > 1:
		all := (tm.arrivals/tm.size + 1) * tm.size
		tm.arrivals++
		t.Sim().Await(&tm.arrived, cg.Reason("waits at a barrier"), func() bool { return tm.arrivals >= all })
	}
}

// Master runs body on thread 0 only, with no barrier.
func (t *Thread) Master(body func()) {
	if t.id == 0 {
		body()
	}
}

// Single runs body on whichever thread gets there first. The others wait for it, unless told NoWait.
func (t *Thread) Single(body func(), clauses ...Clause) {
	if t.WinsSingle() {
		body()
	}
	t.finish(merge(clauses))
}

// WinsSingle reports whether the thread is the first of its team to reach its next single construct.
func (t *Thread) WinsSingle() (won bool) {
	t.singles++
	t.atomically(func() bool {
		won = t.team.singles < t.singles
		if won {
			t.team.singles = t.singles
		}
		return won
	})
	return won
}

// atomically runs op as one atomic on the team's counter. It orders nothing else.
func (t *Thread) atomically(op func() (wrote bool)) {
	if t.cpe == nil {
		op()
		return
	}
	t.Sim().Atomic(0, t.team.counter(), wordBytes, cg.Relaxed, op)
}

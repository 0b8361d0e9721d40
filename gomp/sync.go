package gomp

import (
	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/sim/cg"
	"github.com/swrun/swrun/sim/memory"
)

// Barrier waits for the whole team. As OpenMP implies, it flushes the cache, so
// what each thread wrote before it, all can read after it.
func (t *Thread) Barrier() {
	if t.cpe == nil {
		return
	}
	t.cpe.Flush()
	if t.team.teamsPerGroup == 0 {
		t.cpe.SyncGroups()
	} else {
		t.cpe.SyncRange(t.team.firstCPE, t.team.size)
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
		if won = t.team.singles < t.singles; won {
			t.team.singles = t.singles
		}
		return won
	})
	return won
}

// Critical runs body on one thread of the region at a time.
func (t *Thread) Critical(body func()) { t.CriticalNamed("", body) }

// CriticalNamed is Critical among the sections of the same name.
func (t *Thread) CriticalNamed(name string, body func()) {
	t.EnterCritical(name)
	body()
	t.LeaveCritical(name)
}

// EnterCritical opens a critical section. It flushes, so that the thread sees the last holder's writes.
func (t *Thread) EnterCritical(name string) {
	if t.cpe != nil {
		t.cpe.Lock(t.criticalLock(name))
		t.cpe.Flush()
	}
}

// LeaveCritical closes one. It flushes, so that the next holder sees the thread's writes.
func (t *Thread) LeaveCritical(name string) {
	if t.cpe != nil {
		t.cpe.Flush()
		t.cpe.Unlock(t.criticalLock(name))
	}
}

func (t *Thread) criticalLock(name string) *athread.Lock {
	t.Sim().Couple() // every group shares the table
	rt := t.team.runtime
	lock := rt.criticals[name]
	if lock == nil {
		slot := len(rt.criticals) % criticalSlots
		lock = athread.LockAt(rt.words+criticalsAt+memory.Addr(slot*memory.BlockBytes), "critical("+name+")")
		rt.criticals[name] = lock
	}
	return lock
}

// atomically runs op as one atomic on the team's counter. It orders nothing else.
func (t *Thread) atomically(op func() (wrote bool)) {
	if t.cpe == nil {
		op()
		return
	}
	t.Sim().Atomic(0, t.team.counter(), 8, cg.Relaxed, op)
}

package gomp

import (
	"github.com/swrun/swrun/internal/gofront"
	"github.com/swrun/swrun/internal/offload/openmp"
)

// Flush writes back and empties the thread's cache. On the MPE it does nothing.
func (t *Thread) Flush() {
	t.state().Flush()
	gofront.Of(t).Flushed(gofront.Caller(t))
}

// Barrier waits for the whole team. As OpenMP implies, it flushes the cache, so
// what each thread wrote before it, all can read after it.
func (t *Thread) Barrier() { t.state().Barrier() }

// Master runs body on thread 0 only, with no barrier.
func (t *Thread) Master(body func()) {
	if t.ID() == 0 {
		body()
	}
}

// Single runs body on whichever thread gets there first. The others wait for it, unless told NoWait.
func (t *Thread) Single(body func(), clauses ...Clause) {
	won := t.state().WinsSingle()
	if won {
		body()
	}
	t.finish(clauses)
}

// Critical runs body on one thread of the region at a time.
func (t *Thread) Critical(body func()) { t.CriticalNamed("", body) }

// CriticalNamed is Critical among the sections of the same name.
func (t *Thread) CriticalNamed(name string, body func()) {
	t.state().EnterCritical(name)
	body()
	t.state().LeaveCritical(name)
}

// Ordered runs body after those of all earlier trips of an InOrder loop. A trip may call it once.
func (t *Thread) Ordered(body func()) {
	t.state().EnterOrdered()
	body()
	t.state().LeaveOrdered()
}

// Lock is an OpenMP lock: a ticket lock in main memory, with a flush after
// taking it and before opening it, so that each holder sees the last one's writes.
type Lock = openmp.Lock

// NewLock returns an open lock. The name appears in findings.
func (t *Thread) NewLock(name string) *Lock { return t.state().NewLock(name) }

// Lock waits for a lock and takes it.
func (t *Thread) Lock(l *Lock) { t.state().Lock(l) }

// TryLock takes a lock if it is open, and reports whether it did.
func (t *Thread) TryLock(l *Lock) bool { return t.state().TryLock(gofront.Caller(t), l) }

// Unlock opens a lock that the thread holds.
func (t *Thread) Unlock(l *Lock) { t.state().Unlock(l) }

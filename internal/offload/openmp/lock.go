package openmp

import (
	"github.com/swrun/swrun/internal/gofront"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/model/race"
	"github.com/swrun/swrun/internal/model/reuse"
	"github.com/swrun/swrun/internal/offload/cores"
	"github.com/swrun/swrun/internal/tasking"
)

// Lock is an OpenMP lock: a ticket lock in main memory, with a flush after
// taking it and before opening it, so that each holder sees the last one's writes.
type Lock struct {
	word  *cores.Lock
	name  string
	order race.Lock
	// These are for a lock that nests.
	holder holder
	depth  int
}

type holder struct {
	thread *Thread
	task   *tasking.Task
}

// NewLock returns an open lock. The name appears in findings.
func (t *Thread) NewLock(name string) *Lock {
	t.Sim().SyncMachine() // every group shares the slots
	rt := t.team.runtime
	slot := rt.locks % lockSlots
	rt.locks++
	addr := rt.words + locksAt + memory.Addr(slot*memory.BlockBytes)
	return &Lock{word: cores.LockAt(addr, name), name: name}
}

// Lock waits for a lock and takes it.
func (t *Thread) Lock(l *Lock) {
	t.Sim().Check.Taking(&l.order, func() bool {
		l.word.Take(t.Sim())
		return true
	})
	t.tasks.Locks++
	t.Flush()
}

// TryLock takes a lock if it is open, and reports whether it did.
func (t *Thread) TryLock(site memory.Site, l *Lock) bool {
	taken := t.Sim().Check.Taking(&l.order, func() bool { return l.word.Try(t.Sim()) })
	gofront.Of(t).Tried(site, l.name, taken)
	if taken {
		t.tasks.Locks++
		t.Flush()
	} else {
		t.Sim().Threads.Yield()
	}
	return taken
}

// Unlock opens a lock that the thread holds.
func (t *Thread) Unlock(l *Lock) {
	t.Flush()
	t.Sim().Check.Opening(&l.order, func() { l.word.Release(t.Sim()) })
	t.tasks.Locks--
}

// LockNested is Lock for a task that may hold the lock already.
func (t *Thread) LockNested(l *Lock) {
	if !t.holds(l) {
		t.Lock(l)
	}
	t.deepen(l)
}

// TryLockNested is TryLock for such a task. It returns how often the task now holds the lock.
func (t *Thread) TryLockNested(l *Lock) int {
	if !t.holds(l) && !t.TryLock(gofront.Caller(t), l) {
		return 0
	}
	return t.deepen(l)
}

// UnlockNested undoes one LockNested.
func (t *Thread) UnlockNested(l *Lock) {
	if t.holds(l) {
		l.depth--
		if l.depth > 0 {
			return
		}
		l.holder = holder{}
	}
	t.Unlock(l)
}

func (t *Thread) holds(l *Lock) bool {
	t.Sim().SyncMachine()
	return l.holder == holder{t, t.tasks.Running()}
}

func (t *Thread) deepen(l *Lock) int {
	l.holder = holder{t, t.tasks.Running()}
	l.depth++
	return l.depth
}

// EnterCritical opens a critical section.
func (t *Thread) EnterCritical(name string) {
	if t.hasOtherThreads() {
		t.withCritical(name, t.Lock, 0)
	}
}

// LeaveCritical closes one.
func (t *Thread) LeaveCritical(name string) {
	if t.hasOtherThreads() {
		t.withCritical(name, t.Unlock, 1)
	}
}

func (t *Thread) hasOtherThreads() bool { return t.cpe != nil || t.Fixed().Threads.Shared() }

// withCritical enters or leaves one. The step tells the two apart.
func (t *Thread) withCritical(name string, use func(*Lock), step reuse.Key) {
	t.meter().AskAll(uint64(reuse.Of(name).Then(step)), func() gofront.Answer {
		use(t.criticalLock(name))
		return gofront.Answer{}
	})
}

func (t *Thread) criticalLock(name string) *Lock {
	t.Sim().SyncMachine() // every group shares the table
	criticals := t.team.runtime.criticals
	if criticals[name] == nil {
		criticals[name] = t.NewLock("critical(" + name + ")")
	}
	return criticals[name]
}

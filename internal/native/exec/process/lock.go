package process

import (
	"github.com/swrun/swrun/sim/cg"
)

// lock stands in for a lock of the host's libraries, on which a second fiber
// would block the one host thread. Its owner may take it again.
type lock struct {
	owner *Fiber
	depth int
	freed cg.Signal
}

func (l *lock) take(f *Fiber, reason cg.Reason) {
	f.Core.SyncMachine()
	f.Core.Await(&l.freed, reason, func() bool { return l.owner == nil || l.owner == f })
	l.owner = f
	l.depth++
}

func (l *lock) release(f *Fiber) {
	f.Core.SyncMachine()
	l.depth--
	if l.depth == 0 {
		l.owner = nil
		l.freed.Notify(f.Core.Now())
	}
}

// beginIO orders nothing for the race check, since a print must not hide a race.
func beginIO(f *Fiber, _ *Args) uint64 {
	f.Process.io.take(f, "waits for another core's I/O statement to end")
	return 0
}

func endIO(f *Fiber, _ *Args) uint64 {
	f.Process.io.release(f)
	return 0
}

// acquireGuard returns 1 if the caller is to initialise the static variable.
func acquireGuard(f *Fiber, a *Args) uint64 {
	p, guard := f.Process, a[0]
	if p.guards[guard] == nil {
		p.guards[guard] = new(lock)
	}
	l := p.guards[guard]
	l.take(f, "waits for another core to initialise a static variable")
	if l.depth > 1 {
		f.Crash("needs a static variable while it is initialising it", "break the recursion")
	}
	f.Core.Atomic(0, Simulated(guard), 1, cg.Acquires, func() bool { return false })
	f.Core.Flush()
	if *At[byte](guard) == 0 {
		return 1
	}
	l.release(f)
	return 0
}

func releaseGuard(f *Fiber, a *Args) uint64 {
	guard, initialised := a[0], byte(a[1])
	f.Core.Flush()
	f.Core.Atomic(0, Simulated(guard), 1, cg.Releases, func() bool {
		*At[byte](guard) = initialised
		return true
	})
	f.Process.guards[guard].release(f)
	return 0
}

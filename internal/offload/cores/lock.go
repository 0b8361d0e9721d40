package cores

import (
	"fmt"

	"github.com/swrun/swrun/internal/model/check"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/sim/cg"
	"github.com/swrun/swrun/sim/finding"
)

// Lock is a ticket lock in main memory, so CPEs get it in the order of asking.
type Lock struct {
	addr          memory.Addr
	waiting       cg.Reason
	next, serving int
	holder        *cg.Core
}

// LockAt returns an open lock that is priced as the word at addr.
func LockAt(addr memory.Addr, name string) *Lock {
	return &Lock{addr: addr, waiting: cg.Reason(fmt.Sprintf("waits for the lock %q", name))}
}

// Take waits for the lock and takes it.
func (l *Lock) Take(sim *cg.Core) {
	var ticket int
	var free bool
	waited := sim.Usage.Waiting
	sim.Atomic(0, l.addr, 8, cg.Acquires, func() bool {
		ticket, free = l.next, l.next == l.serving
		l.next++
		return true
	})
	if !free {
		sim.AwaitWord(l.addr, l.waiting, func() bool { return l.serving == ticket })
		sim.Atomic(0, l.addr, 8, cg.Acquires, func() bool { return false })
	}
	l.holder = sim
	if sim.Audit != nil {
		sim.Audit.TookLock(waited)
	}
}

// Try takes the lock if nobody holds it or waits for it, and reports whether it did.
func (l *Lock) Try(sim *cg.Core) (taken bool) {
	sim.Atomic(0, l.addr, 8, cg.Acquires, func() bool {
		taken = l.next == l.serving
		if taken {
			l.next, l.holder = l.next+1, sim
			if sim.Audit != nil {
				sim.Audit.TookLock(sim.Usage.Waiting)
			}
		}
		return taken
	})
	return taken
}

// Release opens the lock, which the core must hold.
func (l *Lock) Release(sim *cg.Core) {
	sim.Atomic(0, l.addr, 8, cg.Releases, func() bool {
		if l.holder != sim {
			panic(check.Problem{
				Kind: finding.Crash, Message: fmt.Sprintf("%v opens a lock that it does not hold", sim),
			})
		}
		l.holder = nil
		l.serving++
		if sim.Audit != nil {
			sim.Audit.OpenedLock()
		}
		return true
	})
}

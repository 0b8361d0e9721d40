package cg

import (
	"fmt"

	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/model/race"
)

// Ordering is what an atomic operation tells the race check. None of them flushes a cache.
type Ordering uint8

// The orderings.
const (
	Relaxed        Ordering = 0
	Acquires       Ordering = 1
	Releases       Ordering = 2
	AcquireRelease          = Acquires | Releases
	// FlushesWord adds what OpenMP implies for the one variable: the core's own
	// cached copy is written back before, and not used after.
	FlushesWord Ordering = 4
)

// word is a word of main memory that cores synchronise through.
type word struct {
	Signal
	released race.Stamp
}

// Atomic performs op on a word of main memory at the moment when the request
// reaches the controller, and wakes whoever awaits the word. Op reports
// whether it wrote. With no site the word is not checked for races.
func (c *Core) Atomic(site memory.Site, addr memory.Addr, size int64, order Ordering, op func() (wrote bool)) {
	c.SyncMachine()
	c.locate()
	wrote := op()
	word := c.machine.words[addr]
	if word == nil && site != 0 && c.machine.launch.open && (!wrote && c.IsMPE() || c.machine.Bypasses(addr)) {
		word = c.machine.word(addr) // so that a DMA or a plain store to it counts as a signal
	}
	if word != nil && order&Acquires != 0 {
		c.Check.Acquire(word.released)
	}
	c.Check.TouchAtomic(site, memory.Range(addr, size), order&FlushesWord != 0, wrote)
	service := c.controller.Read
	if wrote {
		service = c.machine.costs.atomic
		if c.Audit != nil && site != 0 {
			c.Audit.Atomic()
		}
		if order&Releases != 0 {
			word = c.machine.word(addr)
			word.released = c.Check.ReleaseInto(word.released)
		}
		if word != nil {
			word.Notify(c.now)
		}
		c.machine.wakePollers(c.now)
	}
	if c.IsMPE() && !c.machine.launch.open {
		c.caches.l1.Access(addr, size, wrote, &c.caches) // no CPE is there to share the word
		return
	}
	c.Request(service, c.machine.costs.uncached+c.controller.Book(addr, 1, service))
}

// PayForWords charges uncached loads, stores and atomics, for a runtime that keeps the
// order of its words itself. Each load and atomic stalls, but they queue at the controller together.
func (c *Core) PayForWords(addr memory.Addr, loads, stores, atomics int) {
	const most = 64 // that a request can hold
	for ; loads+stores > most; loads, stores = loads/2, stores/2 {
		c.PayForWords(addr, loads-loads/2, stores-stores/2, 0)
	}
	storing := engine.Time(stores) * c.caches.wholeWrite
	service := engine.Time(loads)*c.controller.Read + storing + engine.Time(atomics)*c.controller.Partial
	if service > 0 {
		remote := c.controller.Book(addr, int64(loads+stores+atomics), service)
		c.Request(service, engine.Time(loads+atomics)*(c.machine.costs.uncached+remote)+storing)
	}
}

// AwaitWord sleeps until an Atomic on addr has made ready hold. It stands for
// the failed polls only: the caller still has to load the word.
func (c *Core) AwaitWord(addr memory.Addr, reason Reason, ready func() bool) {
	c.SyncMachine()
	c.Await(&c.machine.word(addr).Signal, reason, ready)
}

// Poll is AwaitWord for a loop that may watch several words, in any memory.
func (c *Core) Poll(reason fmt.Stringer, ready func() bool) {
	c.SyncMachine()
	c.Await(&c.machine.polls, reason, ready)
}

// WakePollers has the polling cores look again, after a write that was no Atomic.
func (c *Core) WakePollers() {
	c.SyncMachine()
	c.machine.wakePollers(c.now)
}

// No core polls while the groups run apart, so their threads only read here.
func (m *Machine) wakePollers(now engine.Time) {
	if len(m.polls.sleepers) > 0 {
		m.polls.Notify(now)
	}
}

// lookAgain is the last resort of cores that poll a word which a plain store
// has changed. It reports whether any of them can go on.
func (m *Machine) lookAgain() bool {
	asleep := len(m.polls.sleepers)
	m.wakePollers(m.Now())
	return len(m.polls.sleepers) < asleep
}

func (m *Machine) lookOutside() bool {
	return m.Outside != nil && len(m.polls.sleepers) > 0 && m.Outside(m.lookAgain)
}

// Halt ends the run with no finding, from within Outside.
func (m *Machine) Halt() { m.over = true }

func (m *Machine) word(addr memory.Addr) *word {
	w := m.words[addr]
	if w == nil {
		w = &word{}
		m.words[addr] = w
	}
	return w
}

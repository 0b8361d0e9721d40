package race

import (
	"math"
	"slices"

	"github.com/swrun/swrun/internal/model/memory"
)

const (
	// journalBudget bounds the entries of a journal, and so its memory to 16 MB.
	journalBudget = 1 << 19
	// An access to one element weighs more, because the shadow has a short way for those.
	singleWeight = 16
	chunkEntries = 1 << 12
	// mostInFlight bounds the transfers that a new one is compared with.
	mostInFlight = 32
)

// Checker finds the conflicts of one launch at a time.
//
// In most launches no core touches a word that another writes, and then no
// order matters. So accesses are only written down in a journal, and screened
// for sharing at the end. Those in shared pages, or all if the journal fills, go
// to the Shadow after all, each with the clock that it had.
type Checker struct {
	shadow *Shadow
	exact  bool // the journal has been handed over

	batches  []batch
	current  *batch // the last, if it can still grow
	chunks   [][]entry
	chunk    int
	weight   int
	inFlight [][]transfer // by core
	screen   screen
}

// batch is the accesses that one core made in a row, in one epoch and by one route.
type batch struct {
	clock   *Clock
	then    Clock
	route   Route
	ticket  Ticket
	entries []entry
}

type entry struct {
	addr               memory.Addr
	site               memory.Site
	size, pitch, count uint32
	write              bool
	action             action
}

type action uint8

const (
	touch action = iota
	complete
	forget
)

func (e *entry) footprint() memory.Footprint {
	return memory.Footprint{Addr: e.addr, Size: int64(e.size), Pitch: int64(e.pitch), Count: int64(e.count)}
}

func (e *entry) reaches(spans []span) bool {
	end := e.footprint().End()
	return slices.ContainsFunc(spans, func(s span) bool { return s.from < end && e.addr < s.to })
}

// transfer is the outer bounds of a DMA that has not been waited for.
type transfer struct {
	from, to memory.Addr
	ticket   Ticket
	write    bool
}

// NewChecker returns a checker that hands its conflicts to report, by Settle at the latest.
// Private says whether tasks, or else teams, may take turns at an address without sharing it.
func NewChecker(report func(Conflict), private func(addr memory.Addr, teams bool) bool) *Checker {
	k := &Checker{shadow: NewShadow(report)}
	k.shadow.private = private
	return k
}

// Touch is [Shadow.Touch].
func (k *Checker) Touch(a Access, f memory.Footprint) {
	if a.Route == Cached {
		a.Clock.cachedIn = a.Clock.epoch
	}
	if a.Ticket != 0 && !k.exact && !k.addInFlight(a, f) {
		k.Exact()
	}
	if !k.note(a, f, touch, 1) {
		k.shadow.touchShortest(a, f)
	}
}

func weightOf(size int64) int {
	if size <= 8 {
		return singleWeight
	}
	return 1
}

// Lane is [Shadow.Lane]. No row is open while the journal is kept.
func (k *Checker) Lane(c *Clock, site memory.Site, write bool) Lane {
	return k.shadow.Lane(c, site, write)
}

// TouchCached is [Shadow.TouchCached].
func (k *Checker) TouchCached(c *Clock, site memory.Site, addr memory.Addr, size int64, write bool) {
	c.cachedIn = c.epoch
	if k.exact || !k.note(Access{Clock: c, Site: site, Write: write}, memory.Range(addr, size), touch, weightOf(size)) {
		k.shadow.TouchCached(c, site, addr, size, write)
	}
}

// Complete is [Shadow.Complete].
func (k *Checker) Complete(a Access, f memory.Footprint) {
	c := a.Clock
	a.ageCache()
	if c.core < len(k.inFlight) {
		own := &k.inFlight[c.core]
		*own = slices.DeleteFunc(*own, func(t transfer) bool { return t.ticket == a.Ticket })
	}
	if !k.note(a, f, complete, 1) {
		k.shadow.Complete(a, f)
	}
}

// Transfer is Touch and Complete at once, for a DMA with no ticket, whose core has no other under way.
func (k *Checker) Transfer(a Access, f memory.Footprint) {
	a.ageCache()
	k.Touch(a, f)
}

// ageCache makes what the core has cached older than a transfer that writes.
func (a Access) ageCache() {
	if c := a.Clock; a.Write && c.cachedIn == c.epoch {
		c.epoch++
	}
}

// Forget is [Shadow.Forget], on behalf of a core.
func (k *Checker) Forget(c *Clock, addr memory.Addr, size int64) {
	if !k.note(Access{Clock: c}, memory.Range(addr, size), forget, 1) {
		k.shadow.Forget(addr, size)
	}
}

// addInFlight notes a transfer, and reports whether it
// is clear of its core's others, which the screen does not look at.
func (k *Checker) addInFlight(a Access, f memory.Footprint) bool {
	if k.inFlight == nil {
		k.inFlight = make([][]transfer, a.Clock.cores)
	}
	own, t := &k.inFlight[a.Clock.core], transfer{f.Addr, f.End(), a.Ticket, a.Write}
	for _, other := range *own {
		if (t.write || other.write) && t.from < other.to && other.from < t.to {
			return false
		}
	}
	*own = append(*own, t)
	return len(*own) <= mostInFlight
}

// note writes an access down, and reports whether it did.
func (k *Checker) note(a Access, f memory.Footprint, what action, weight int) bool {
	if k.exact {
		return false
	}
	k.weight += weight
	if k.weight > journalBudget || f.Size|f.Pitch|f.Count > math.MaxUint32 {
		k.Exact()
		return false
	}
	p := k.current
	if p == nil || p.clock != a.Clock || p.then.epoch != a.Clock.epoch ||
		p.route != a.Route || p.ticket != a.Ticket || len(p.entries) == cap(p.entries) {
		p = k.beginBatch(a)
	}
	p.entries = p.entries[:len(p.entries)+1]
	e := &p.entries[len(p.entries)-1]
	e.addr, e.site, e.write, e.action = f.Addr, a.Site, a.Write, what
	e.size, e.pitch, e.count = uint32(f.Size), uint32(f.Pitch), uint32(f.Count)
	return true
}

func (k *Checker) beginBatch(a Access) *batch {
	var room []entry
	if p := k.current; p != nil {
		room = p.entries[len(p.entries):]
	}
	if cap(room) == 0 {
		if k.chunk == len(k.chunks) {
			k.chunks = append(k.chunks, make([]entry, 0, chunkEntries))
		}
		room = k.chunks[k.chunk]
		k.chunk++
	}
	k.weight += 3 // a batch is that much larger than an entry
	k.batches = append(k.batches, batch{a.Clock, *a.Clock, a.Route, a.Ticket, room})
	k.current = &k.batches[len(k.batches)-1]
	return k.current
}

// Exact hands the journal to the shadow, which then gets every access until Reset.
func (k *Checker) Exact() *Shadow {
	k.exact = true
	k.apply([]span{{0, memory.Limit}})
	return k.shadow
}

// apply hands the shadow the journal's entries that reach into the spans, and drops the journal.
func (k *Checker) apply(spans []span) {
	// Turn the clocks back, and let them follow the journal.
	present := make([]Clock, len(k.batches))
	for i, p := range slices.Backward(k.batches) {
		present[i], *p.clock = *p.clock, p.then
	}
	for _, p := range k.batches {
		*p.clock = p.then
		for i := range p.entries {
			e := &p.entries[i]
			if !e.reaches(spans) {
				continue
			}
			switch a := (Access{p.clock, e.site, p.route, e.write, p.ticket}); e.action {
			case touch:
				k.shadow.touchShortest(a, e.footprint())
			case complete:
				k.shadow.Complete(a, e.footprint())
			case forget:
				k.shadow.Forget(e.addr, int64(e.size))
			}
		}
	}
	for i, p := range k.batches {
		*p.clock = present[i]
	}
	k.dropJournal()
}

func (k *Checker) dropJournal() {
	clear(k.batches)
	k.batches, k.current = k.batches[:0], nil
}

// Absorb is [Shadow.Absorb].
func (k *Checker) Absorb(other *Checker) {
	if k.exact || other.exact {
		k.Exact().Absorb(other.Exact())
		return
	}
	k.batches, k.current = append(k.batches, other.batches...), nil
	other.dropJournal()
	for core, transfers := range other.inFlight {
		if len(transfers) > 0 {
			k.inFlight = append(k.inFlight, make([][]transfer, len(other.inFlight)-len(k.inFlight))...)
			k.inFlight[core] = append(k.inFlight[core], transfers...)
		}
	}
}

// Settle reports the conflicts that are still in the journal. Only Wrote and Reset may follow.
func (k *Checker) Settle() {
	switch {
	case k.exact:
	case !k.screen.findShared(k.batches):
		k.Exact()
	case len(k.screen.shared) > 0:
		k.apply(k.screen.shared)
	}
}

// Wrote is [Shadow.Wrote].
func (k *Checker) Wrote(addr memory.Addr, size int64) bool {
	if k.exact {
		return k.shadow.Wrote(addr, size)
	}
	return k.screen.written.HasAny(addr, addr+memory.Addr(size))
}

// Reset is [Shadow.Reset].
func (k *Checker) Reset() {
	k.screen.reset()
	k.shadow.Reset()
	k.dropJournal()
	k.exact, k.chunk, k.weight = false, 0, 0
	for core := range k.inFlight {
		k.inFlight[core] = k.inFlight[core][:0]
	}
}

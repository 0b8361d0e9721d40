// Package trips records which trip of a loop touched which bytes, and so finds
// the dependences that the loop carries.
//
// A [Loop] follows one run of one loop. For a nest, keep a Loop for each open
// level and show each of them every access, with that level's trip number:
//
//	l := trips.NewLoop(screen, report)
//	l.Touch(trip, site, footprint, write) // an access of one trip
//	l.Sweep(first, n, accesses)           // n whole trips of an innermost loop
//	l.End()                               // reports, and readies l for the next run
//
// Most loops carry nothing. So accesses are only written to a journal, which a
// [Screen] looks through at the end. If trips share a word, or the journal is
// full, they go to a shadow with a bitmap for each page and site. The result is
// exact to the byte in both cases. Memory follows the pages that a run touches,
// and not its length.
package trips

import (
	"cmp"
	"slices"

	"github.com/swrun/swrun/internal/model/memory"
)

// journalEntries bounds a journal, and so its memory to 1 MB.
const journalEntries = 1 << 14

// lookBack is how many of the latest entries an access may be joined to.
const lookBack = 4

// Kind is what a later trip does to the bytes of an earlier one.
type Kind uint8

// The kinds. A loop with no Flow on a variable can keep a private copy of it.
const (
	Flow   Kind = iota // it reads what was written, without having written it itself
	Anti               // it writes what was read
	Output             // it writes what was written
	// Incoming is no dependence: a trip reads a word that none has written so far. Both sites are the reader.
	Incoming
)

// Dependence is a pair of accesses that two trips made to the word at Addr.
type Dependence struct {
	Kind           Kind
	Earlier, Later memory.Site
	Addr           memory.Addr
	// Trip is the later one's. Trips that one Sweep could take together count as the first of them.
	Trip int64
}

// Loop is the record of one run of a loop. Its addresses lie below memory.Limit. Sites are the caller's own.
type Loop struct {
	screen  *Screen
	journal []entry
	// mixed says that the journal holds several trips, and late that they are out of order.
	mixed, late bool
	shadow      shadow
	spilled     bool
	sweep       sweep
}

type entry struct {
	memory.Footprint
	trip  int64
	site  memory.Site
	write bool
}

// NewLoop returns an empty record. It reports each kind and pair of sites once in a run, by End at the latest.
func NewLoop(screen *Screen, report func(Dependence)) *Loop {
	return &Loop{screen: screen, shadow: newShadow(report)}
}

// ReportIncoming has Incoming reads reported too, in those runs whose trips share a word.
func (l *Loop) ReportIncoming() { l.shadow.incoming = true }

// Touch records an access. Trips should come in order. One that comes late is
// put in its place, unless some thousand accesses have come since; then it is left out.
func (l *Loop) Touch(trip int64, site memory.Site, f memory.Footprint, write bool) {
	n, passed := len(l.journal), false
	for i := n - 1; i >= max(0, n-lookBack) && l.journal[i].trip == trip; i-- {
		e := &l.journal[i]
		if e.site == site && e.write == write && (e.Footprint == f || !passed && e.absorb(f)) {
			return
		}
		// A read and a write of the same bytes keep their order, though either may repeat itself.
		passed = passed || e.write != write && e.Addr < f.End() && f.Addr < e.End()
	}
	if n == journalEntries {
		l.spill()
		n = 0
	}
	if n == cap(l.journal) {
		l.journal = slices.Grow(l.journal, 1)
	}
	if n > 0 && l.journal[n-1].trip != trip {
		l.mixed, l.late = true, l.late || trip < l.journal[n-1].trip
	}
	l.journal = l.journal[:n+1]
	e := &l.journal[n] // filled in place, which is quicker than appending
	e.Footprint, e.trip, e.site, e.write = f, trip, site, write
}

// absorb extends an entry by an access that begins within it or right behind it.
func (e *entry) absorb(f memory.Footprint) bool {
	if e.Count != 1 || f.Count != 1 || f.Addr < e.Addr || f.Addr > e.End() {
		return false
	}
	e.Footprint = memory.Range(e.Addr, int64(max(e.End(), f.End())-e.Addr))
	return true
}

// Forget says that a range is freed, so that its next user depends on nothing.
func (l *Loop) Forget(addr memory.Addr, size int64) {
	l.spill()
	l.shadow.forget(memory.Range(addr, size))
}

// End reports what is still to report, and empties the record.
func (l *Loop) End() {
	l.sort()
	if l.spilled || l.mixed && l.screen.shares(l.journal) {
		l.spill()
		l.shadow.reset()
	}
	l.journal, l.mixed, l.spilled = l.journal[:0], false, false
}

func (l *Loop) sort() {
	if l.late {
		slices.SortStableFunc(l.journal, func(a, b entry) int { return cmp.Compare(a.trip, b.trip) })
		l.late = false
	}
}

func (l *Loop) spill() {
	l.sort()
	for i := range l.journal {
		l.shadow.touch(&l.journal[i])
	}
	l.journal, l.spilled = l.journal[:0], true
}

package meter

import (
	"math/bits"

	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/model/reuse"
	"github.com/swrun/swrun/internal/native/exec/layout"
	"github.com/swrun/swrun/sim/cg"
)

// Objects knows where the program's variables and blocks begin and end.
type Objects interface {
	// Around returns the object that holds an address or, if none does, the nearest.
	// If that is not checked, it is any addresses around that one.
	Around(core *cg.Core, addr uint64) (object layout.Area, checked bool)
	// Overrun is told of an access that was meant for an object, but reached that address outside it.
	Overrun(core *cg.Core, site memory.Site, write bool, object layout.Area, addr uint64)
	// The notes of some work say whether the objects that it was in are still as they were.
	BeginNotes()
	EndNotes() reuse.Condition
}

// bounds is the addresses at which an access may start, in the object where it last was.
// It only spares a search: no finding rests on it.
type bounds struct {
	start, count uint64
	listed       bool
}

func (b *bounds) hold(host uint64) bool { return host-b.start < b.count }

// ForgetBounds is for when an object has gone.
func (p *Program) ForgetBounds() {
	for _, b := range p.bounded {
		*b = bounds{}
	}
	p.bounded = p.bounded[:0]
}

func (t *trace) remember(a *access, object layout.Area) {
	if !a.bounds.listed {
		t.program.bounded = append(t.program.bounded, &a.bounds)
	}
	a.bounds = bounds{object.Start, object.Bytes + 1 - min(uint64(a.size), object.Bytes+1), true}
}

// checkStream checks that the accesses at two addresses, and so all between, are in one object.
func (t *trace) checkStream(a *access, first, last uint64) {
	if !a.bounds.hold(first) || !a.bounds.hold(last) {
		t.remember(a, t.checkEnds(a.id, a.write, first, last, uint64(a.size)))
	}
}

// checkEnds is checkStream with nothing remembered. It returns the object.
func (t *trace) checkEnds(site memory.Site, write bool, first, last, size uint64) layout.Area {
	objects, low, high := t.program.Objects, min(first, last), max(first, last)+size-1
	object, checked := objects.Around(t.runner, first)
	if !checked || object.Holds(low) && object.Holds(high) {
		return object
	}
	// A stream that starts a little before its array has most of its bytes in that, and not in the one before.
	if middle, known := objects.Around(t.runner, low+(high-low)/2); known && middle.Holds(high) && first == low &&
		(!object.Holds(low) || object.End()-low < high-middle.Start) {
		object = middle
	}
	outside := high
	if low < object.Start {
		outside = low
	}
	objects.Overrun(t.runner, site, write, object, outside)
	return object
}

// checkLoopBounds checks one record of a loop.
func (t *trace) checkLoopBounds(s *site, f *siteCost, words []uint64) {
	first, trips := int64(words[firstWord]), words[tripsWord]
	for i := range f.accesses {
		a, made := &f.accesses[i], trips
		if a.stage < int(words[reachWord]) {
			made++
		}
		if made == 0 {
			continue
		}
		if i < f.plain {
			host, stride := a.startIn(words, first)
			if last := host + (made-1)*uint64(stride); !a.bounds.hold(host) || !a.bounds.hold(last) {
				t.checkStream(a, host, last)
			}
			continue
		}
		mask := uint64(1)<<made - 1
		if a.maskWord != 0 {
			mask &= words[a.maskWord]
		}
		switch {
		case mask == 0:
		case a.inRow:
			t.checkColumn(a, words[s.words+a.word:], s.columns, mask)
		default:
			host, stride := a.startIn(words, first)
			from, to := uint64(bits.TrailingZeros64(mask)), uint64(bits.Len64(mask)-1)
			t.checkStream(a, host+from*uint64(stride), host+to*uint64(stride))
		}
	}
}

// checkColumn checks the addresses that some trips have written in their rows.
func (t *trace) checkColumn(a *access, column []uint64, width int, trips uint64) {
	column = column[:(bits.Len64(trips)-1)*width+1]
	if trips&(trips+1) == 0 && allBelow(column, width, a.offset-a.bounds.start, a.bounds.count) {
		return
	}
	previous := column[bits.TrailingZeros64(trips)*width] + a.offset
	for ; trips != 0; trips &= trips - 1 {
		host := column[bits.TrailingZeros64(trips)*width] + a.offset
		if !a.oneObject {
			previous = host
		}
		t.checkStream(a, previous, host)
		previous = host
	}
}

func allBelow(column []uint64, width int, offset, limit uint64) bool {
	for i := 0; i < len(column); i += width {
		if column[i]+offset >= limit {
			return false
		}
	}
	return true
}

// checkRounds checks the rounds that have been read. Each may be in an object of its own, as the rows of a matrix may.
func (t *trace) checkRounds(words []uint64, period, rounds int) {
	for _, r := range t.round {
		f := t.costOf(r.site)
		for i := range f.accesses {
			a := &f.accesses[i]
			host, stride := a.startIn(words[r.at:], 0)
			next, _ := a.startIn(words[r.at+period:], 0)
			step, reach := next-host, uint64(stride*(r.trips-1))
			last := host + uint64(rounds-1)*step
			for ; r.trips > 0 && !a.bounds.holdAll(host, last, reach); host += step {
				t.checkStream(a, host, host+reach)
				if host == last {
					break
				}
			}
		}
	}
}

func (b *bounds) holdAll(first, last, reach uint64) bool {
	return b.hold(first) && b.hold(first+reach) && b.hold(last) && b.hold(last+reach)
}

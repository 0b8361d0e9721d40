package meter

import (
	"fmt"
	"math/bits"

	"github.com/swrun/swrun/internal/model/check"
	"github.com/swrun/swrun/sim/finding"
)

// checkAlignment stops a CPE whose load or store is misaligned, as the chip does.
func (t *trace) checkAlignment(a *access, host uint64) {
	if past := host & uint64(a.align-1); past != 0 {
		t.misaligned(a, past)
	}
}

func (t *trace) misaligned(a *access, past uint64) {
	verb, of := "load", ""
	if a.write {
		verb = "store"
	}
	if name := t.program.Name(a.id, 0); name != "" {
		of = " of " + name
	}
	what, fix := "vector "+verb, fmt.Sprintf("align the array and each row of it to %d bytes", a.align)
	switch {
	case !a.vector:
		what, fix = verb, fmt.Sprintf("keep the pointer a multiple of %d, or copy the bytes with memcpy", a.align)
	case a.align > wordBytes:
		fix += fmt.Sprintf(", or use simd_%su", verb)
	default:
		fix += fmt.Sprintf(", which even simd_%su needs", verb)
	}
	t.runner.Fail(check.Problem{
		Kind: finding.Crash, Site: a.id, Fix: fix,
		Message: fmt.Sprintf("%v faults: this %s%s is %d bytes past a multiple of %d", t.core, what, of, past, a.align),
	})
}

// staysAligned reports whether the streams of two like records are aligned, and so all that follow evenly.
func staysAligned(f *siteCost, first, second []uint64) bool {
	for i := range f.aligned {
		a := &f.aligned[i]
		host, stride := a.startIn(first, 0)
		next, _ := a.startIn(second, 0)
		if (host|next|uint64(stride))&uint64(a.align-1) != 0 {
			return false
		}
	}
	return true
}

// checkLoopAlignment checks the trips of a loop's record that made the access.
func (t *trace) checkLoopAlignment(s *site, a *access, words []uint64) {
	trips := words[tripsWord]
	if a.stage < int(words[reachWord]) {
		trips++
	}
	all := a.offset // the bits of every address
	if a.inRow {
		for trip := range int(trips) {
			all |= words[s.words+trip*s.columns+a.word]
		}
	} else {
		host, stride := a.startIn(words, 0)
		all = host | uint64(stride)
	}
	if all&uint64(a.align-1) == 0 {
		return
	}
	made := uint64(1)<<trips - 1
	switch {
	case a.maskWord != 0:
		made = words[a.maskWord]
	case !a.inRow:
		made &= 0b11 // if two trips of a stream are aligned, all are
	}
	for ; made != 0; made &= made - 1 {
		if trip := bits.TrailingZeros64(made); a.inRow {
			t.checkAlignment(a, words[s.words+trip*s.columns+a.word]+a.offset)
		} else {
			host, _ := a.startIn(words, int64(words[firstWord])+int64(trip))
			t.checkAlignment(a, host)
		}
	}
}

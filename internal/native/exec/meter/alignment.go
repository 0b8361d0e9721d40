package meter

import (
	"fmt"
	"math/bits"

	"github.com/swrun/swrun/internal/model/check"
	"github.com/swrun/swrun/sim/finding"
)

// checkAlignment stops a CPE whose vector load or store is misaligned, as the chip does.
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
	t.runner.Fail(check.Problem{
		Kind: finding.Crash, Site: a.id,
		Message: fmt.Sprintf("%v faults: this vector %s%s is %d bytes past a multiple of %d",
			t.core, verb, of, past, a.align),
		Fix: fmt.Sprintf("align the array and each row of it to %d bytes, or use simd_%su", a.align, verb),
	})
}

// checkLoopAlignment checks the trips of a loop's record that made the access.
func (t *trace) checkLoopAlignment(s *site, a *access, words []uint64) {
	trips := words[tripsWord]
	if !a.inRow {
		if host, stride := a.startIn(words, 0); (host|uint64(stride))&uint64(a.align-1) == 0 {
			return
		}
	}
	if a.stage < int(words[reachWord]) {
		trips++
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

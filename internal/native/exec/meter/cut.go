package meter

import "github.com/swrun/swrun/internal/native/exec/layout"

// A stretch ends where the MPE's trace is full, so the same work must be cut at the same places
// each time, however it was cut before. The cuts therefore keep a fixed distance from an address
// that the trace's own contents pick. Two passes over the same work soon pick the same one.

// stretchWords is how long a full trace of the MPE is on average.
const stretchWords = 16 << 10

// nextLimit is the length at which the trace after these words is full. Reuse does not change it.
func (t *trace) nextLimit(words []uint64, g guess) uint64 {
	if uint64(len(words)) < t.limit {
		return stretchWords
	}
	whole := g.outcome != nil && g.words == len(words)
	if whole && g.outcome.limit != 0 {
		return g.outcome.limit
	}
	past := len(words) - t.program.anchor(words)
	limit := uint64(stretchWords/2 + (3*stretchWords-past)%stretchWords)
	if whole {
		g.outcome.limit = limit
	}
	return limit
}

// anchor is the place of the address with the least hash. Those of descriptions and
// of libraries' data are left out, for they depend on the names of files.
func (p *Program) anchor(words []uint64) (at int) {
	least, own := ^uint64(0), layout.LibraryHeap().Start-layout.MainBase
	for i, word := range words {
		// Other words have small hashes too, so the test is kept free of a branch that they would upset.
		hash := word * 0x9e3779b97f4a7c15
		if word-layout.MainBase >= own {
			hash = ^uint64(0)
		}
		if hash < least && word-p.descriptions.Start >= p.descriptions.Bytes {
			least, at = hash, i
		}
	}
	return at
}

// longTrips makes a loop begin a stretch, or a program of a few long loops would have all its steps in one.
const longTrips = 32 << 10

// beginsStretch reports whether a record is never metered together with those before it.
func (s *site) beginsStretch(words []uint64) bool {
	return !s.repeatable || s.kind == loopSite && words[tripsWord] >= longTrips
}

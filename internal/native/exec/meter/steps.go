package meter

import (
	"slices"

	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/sim/cg"
)

// starts tells whether a loop ever begins again at the same addresses. It
// remembers its first start, and the latest whose number is a power of two.
type starts struct {
	count, first, latest uint64
	repeats              bool
}

// noteStart is given the words of a loop's record.
func (s *site) noteStart(words []uint64) {
	if s.starts.repeats || words[firstWord] != 0 {
		return
	}
	var sum uint64
	for _, word := range words[loopHeaderWords : s.words-s.Arms] {
		sum = 31*sum + word
	}
	if words[tripsWord] > 0 {
		for _, word := range words[s.words:][:s.columns] {
			sum = 31*sum + word
		}
	}
	seen := &s.starts
	seen.repeats = seen.count > 0 && (sum == seen.first || sum == seen.latest)
	seen.count++
	if seen.count == 1 {
		seen.first = sum
	}
	if seen.count&(seen.count-1) == 0 {
		seen.latest = sum
	}
}

const earlyRuns = 2

// noteEarlyRun takes the time between a block's first two runs, which is negative until the second.
func (s *site) noteEarlyRun(spent *cg.Usage) {
	now := spent.Compute + spent.Memory + spent.Transfer + spent.Waiting
	if s.runs == 1 {
		s.firstTrip = -now
	} else {
		s.firstTrip += now
	}
}

// FirstTrip is how long the first trip of a loop took, or 0 if that is not known.
func (p *Program) FirstTrip(loop record.Frame) engine.Time {
	for _, s := range p.byFrame[loop] {
		if s.Heads {
			return max(0, s.firstTrip)
		}
	}
	return 0
}

// index files a site that counts a loop's entries or trips under that loop, and an innermost loop under its line.
func (p *Program) index(s *site) {
	var frame record.Frame
	switch {
	case (s.Enters || s.Heads) && len(s.Loops) > 0:
		frame = s.Loops[len(s.Loops)-1]
	case s.kind == loopSite && !s.Encloses && len(s.Frames) > 0:
		frame = s.Frames[len(s.Frames)-1]
	default:
		return
	}
	p.byFrame[frame] = append(p.byFrame[frame], s)
}

// Trips counts the entries and trips of a loop that is metered block by block.
func (p *Program) Trips(loop record.Frame) (entries, trips int64) {
	for _, s := range p.byFrame[loop] {
		if s.Enters {
			entries += s.runs
		}
		if s.Heads {
			trips += s.runs
		}
	}
	return entries, trips
}

// Repeats reports whether the innermost loop at a line has come back to the very same data.
func (p *Program) Repeats(line record.Frame) bool {
	return slices.ContainsFunc(p.byFrame[line], func(s *site) bool { return s.starts.repeats })
}

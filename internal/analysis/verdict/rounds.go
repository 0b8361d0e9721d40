package verdict

import (
	"math/bits"
	"slices"

	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/model/trips"
)

// The trips of an innermost loop mostly write the same records, with each
// address a fixed step further on. Such rounds are recorded as streams.
const (
	fewestRounds   = 4
	mostRoundWords = 1024
	mostPatience   = 32
)

// readRounds takes the rounds that begin with a loop's header, and returns their words, if any.
func (a *Analysis) readRounds(f *frame, header *stretch, words []uint64) int {
	l := header.loop
	if l.wait > 0 {
		l.wait--
		return 0
	}
	period := a.periodOf(header, words)
	end := 2 * period
	for period > 0 && end < len(words) && words[end]-words[end-period] == words[end-period]-words[end-2*period] {
		end++
	}
	if period == 0 || end < fewestRounds*period || !a.findStreams(f, words, period, end/period) {
		l.patience = min(2*l.patience+1, mostPatience)
		l.wait = l.patience
		return 0
	}
	l.patience = 0
	rounds := end / period
	a.recordStreams(f, rounds)
	for at := 0; at < period; at += a.stretchOf(words[at]).words {
		a.note(f, a.stretchOf(words[at]))
	}
	a.levels[len(a.levels)-1].trip += int64(rounds - 1)
	a.levels[len(a.levels)-1].every = 0
	a.work += int64(rounds * period)
	return rounds * period
}

// periodOf is the words of the first trip, if it calls nothing and the second has the same records. Else it is 0.
func (a *Analysis) periodOf(header *stretch, words []uint64) (period int) {
	for period == 0 || words[period] != words[0] {
		s := a.stretchOf(words[period])
		if s == nil || !s.plain || s.loop != header.loop {
			return 0
		}
		period += s.words
		if period > mostRoundWords || fewestRounds*period > len(words) {
			return 0
		}
	}
	for at := 0; at < period; at += a.stretchOf(words[at]).words {
		if words[at] != words[at+period] {
			return 0
		}
	}
	return period
}

// findStreams makes a series of the accesses of a round, unless one leaves main memory.
func (a *Analysis) findStreams(f *frame, words []uint64, period, rounds int) bool {
	a.series = a.series[:0]
	for at := 0; at < period; {
		s := a.stretchOf(words[at])
		for i := range s.Nodes {
			number, word := f.firstSite+s.firstSite+i, at+1+i
			stream := memory.Stream{
				Addr: memory.Addr(words[word] - a.base), Stride: int64(words[word+period] - words[word]),
				Size: a.sites[number].size, Site: memory.Site(number), Write: a.sites[number].write,
			}
			reach := stream.Footprint(rounds)
			if !a.isModelled(&a.sites[number], reach.Addr, reach.End()) {
				return false
			}
			a.series = append(a.series, trips.Access{Stream: stream})
		}
		at += s.words
	}
	return true
}

func (a *Analysis) recordStreams(f *frame, rounds int) {
	own := len(a.levels) - 1
	if a.watched&^(1<<own) != 0 {
		piece := rounds
		if !keepsOrder(a.series, rounds) {
			piece = 1
		}
		for first := 0; first < rounds; first += piece {
			for _, access := range a.series {
				access.Addr += memory.Addr(int64(first) * access.Stride)
				if first == 0 || access.Stride != 0 {
					a.recordOutside(f, access.Stream, piece)
				}
			}
		}
	}
	if l := &a.levels[own]; a.watched>>own&1 != 0 {
		a.series = slices.DeleteFunc(a.series, func(s trips.Access) bool { return int(s.Site) == l.indexSite })
		a.records[own].Sweep(l.trip, rounds, a.series)
		a.spend(l, int64(len(a.series)*(1+rounds/16)))
	}
}

// recordOutside shows some trips of a stream to the loops around its own.
func (a *Analysis) recordOutside(f *frame, s memory.Stream, rounds int) {
	at, reach := &a.sites[s.Site], s.Footprint(rounds)
	for levels := a.watchers(f, at) &^ (1 << (len(a.levels) - 1)); levels != 0; levels &= levels - 1 {
		depth := bits.TrailingZeros64(levels)
		l := &a.levels[depth]
		if s.Stride != 0 || s.Addr != at.last || at.lastWork < l.tripWork {
			a.records[depth].Touch(l.trip, s.Site, reach, s.Write)
			a.spend(l, reach.Count)
		}
	}
	at.last, at.lastWork = s.Addr, a.work
}

// keepsOrder reports whether every byte sees the accesses in the same order if each stream is taken whole.
func keepsOrder(series []trips.Access, rounds int) bool {
	for i := range series {
		w := &series[i]
		if !w.Write {
			continue
		}
		written, pitch := w.Footprint(rounds), max(w.Stride, -w.Stride)
		for j := range series {
			other := &series[j]
			if reach := other.Footprint(rounds); reach.Addr >= written.End() || written.Addr >= reach.End() {
				continue
			}
			if other.Stride != w.Stride || pitch != 0 && pitch < w.Size {
				return false
			}
			if pitch == 0 || other.Addr == w.Addr && other.Size <= pitch {
				continue
			}
			if gap := (int64(other.Addr-w.Addr)%pitch + pitch) % pitch; gap < w.Size || gap+other.Size > pitch {
				return false
			}
		}
	}
	return true
}

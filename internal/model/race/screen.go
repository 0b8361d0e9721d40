package race

import (
	"slices"

	"github.com/swrun/swrun/internal/model/memory"
)

// mostShared bounds the spans that each entry of a journal is compared with.
const mostShared = 16

// screen finds the pages in which one party of a journal writes a word that
// another touches. A party is one route of one core; all atomics are one party.
type screen struct {
	written memory.WordSet
	parties [][]*batch // by number
	writes  []span     // of all parties so far
	shared  []span     // whole pages
	own     []span     // reads that hit a write, perhaps their own
}

// span is contiguous bytes.
type span struct{ from, to memory.Addr }

func (p *batch) party() int {
	if p.route.atomic() {
		return 0
	}
	return 1 + p.clock.core*int(Atomic) + int(p.route)
}

func (s *screen) sortByParty(batches []batch) [][]*batch {
	for i := range s.parties {
		s.parties[i] = s.parties[i][:0]
	}
	for i := range batches {
		party := batches[i].party()
		for party >= len(s.parties) {
			s.parties = append(s.parties, nil)
		}
		s.parties[party] = append(s.parties[party], &batches[i])
	}
	return s.parties
}

// findShared lists the shared pages and leaves every write marked. It gives up, and
// reports false, if much is shared.
func (s *screen) findShared(batches []batch) bool {
	parties := s.sortByParty(batches)
	ends := make([]int, len(parties)+1) // of each party's part of s.writes
	for i, party := range parties {
		s.writes = s.collect(s.writes, party, true)
		if !s.share(s.writes[ends[i]:]) {
			return false
		}
		s.mark(s.writes[ends[i]:], true)
		ends[i+1] = len(s.writes)
	}
	for i, party := range parties {
		s.own = s.collect(s.own[:0], party, false)
		if len(s.own) > 0 {
			writes := s.writes[ends[i]:ends[i+1]]
			s.mark(writes, false)
			if !s.share(s.own) {
				return false
			}
			s.mark(writes, true)
		}
	}
	return true
}

// collect appends a party's writes, or those of its reads that hit a marked word.
// A stride too long to list piece by piece counts with its gaps.
func (s *screen) collect(spans []span, party []*batch, writes bool) []span {
	for _, p := range party {
		for i := range p.entries {
			e := &p.entries[i]
			if e.write != writes || e.action != touch {
				continue
			}
			from, size, count := e.addr, memory.Addr(e.size), e.count
			if count > 1 && len(spans)+int(count) > journalBudget {
				size, count = e.footprint().End()-from, 1
			}
			for ; count > 0; count, from = count-1, from+memory.Addr(e.pitch) {
				if writes || s.written.HasAny(from, from+size) {
					spans = append(spans, span{from, from + size})
				}
			}
		}
	}
	return spans
}

// share lists the pages of the spans that hit a marked word, and reports whether they are still few.
func (s *screen) share(spans []span) bool {
	for _, sp := range spans {
		pages := span{sp.from &^ (pageBytes - 1), (sp.to + pageBytes - 1) &^ (pageBytes - 1)}
		if s.written.HasAny(sp.from, sp.to) && !slices.Contains(s.shared, pages) {
			s.shared = append(s.shared, pages)
			if len(s.shared) > mostShared {
				return false
			}
		}
	}
	return true
}

func (s *screen) mark(spans []span, written bool) {
	for _, sp := range spans {
		s.written.Set(sp.from, sp.to, written)
	}
}

func (s *screen) reset() {
	s.mark(s.writes, false)
	s.writes, s.shared = s.writes[:0], s.shared[:0]
}

package trips

import "github.com/swrun/swrun/internal/model/memory"

// Screen tells quickly that the trips of a journal share no word. It keeps
// nothing between uses, so all the loops of one host thread can have the same. The zero Screen is ready.
type Screen struct {
	written memory.WordSet
}

// shares reports whether one trip of a sorted journal may write a word that another touches.
func (s *Screen) shares(journal []entry) bool {
	shared := false
	for trip := range eachTrip(journal) {
		shared = shared || s.hits(trip, true)
		s.mark(trip, true)
	}
	for trip := range eachTrip(journal) {
		if !shared && s.hits(trip, false) { // perhaps only its own writes
			s.mark(trip, false)
			shared = s.hits(trip, false)
			s.mark(trip, true)
		}
	}
	s.mark(journal, false)
	return shared
}

func eachTrip(journal []entry) func(yield func([]entry) bool) {
	return func(yield func([]entry) bool) {
		for len(journal) > 0 {
			n := 1
			for n < len(journal) && journal[n].trip == journal[0].trip {
				n++
			}
			if !yield(journal[:n]) {
				return
			}
			journal = journal[n:]
		}
	}
}

// hits reports whether any of the writes, or of the reads, has a marked word.
func (s *Screen) hits(entries []entry, writes bool) bool {
	for i := range entries {
		e := &entries[i]
		for piece := int64(0); piece < e.Count && e.write == writes; piece++ {
			if s.written.HasAny(e.Piece(piece)) {
				return true
			}
		}
	}
	return false
}

func (s *Screen) mark(entries []entry, written bool) {
	for i := range entries {
		e := &entries[i]
		for piece := int64(0); piece < e.Count && e.write; piece++ {
			from, to := e.Piece(piece)
			s.written.Set(from, to, written)
		}
	}
}

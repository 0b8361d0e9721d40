package trips

import "github.com/swrun/swrun/internal/model/memory"

const (
	rowBytes = 64 * memory.WordBytes
	leafRows = 1 << 16
)

// Screen tells quickly that the trips of a journal share no word. It keeps
// nothing between uses, so all the loops of one host thread can have the same. The zero Screen is ready.
type Screen struct {
	written [memory.Limit / rowBytes / leafRows]*[leafRows]uint64 // a bit for each word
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

// rowsOf returns the rows that some bytes reach into, and their words in the first and the last.
func rowsOf(from, to memory.Addr) (first, last, head, tail uint64) {
	first, last = uint64(from)/memory.WordBytes, uint64(to-1)/memory.WordBytes
	return first / 64, last / 64, ^uint64(0) << (first % 64), ^uint64(0) >> (63 - last%64)
}

// hits reports whether any of the writes, or of the reads, has a marked word.
func (s *Screen) hits(entries []entry, writes bool) bool {
	for i := range entries {
		e := &entries[i]
		for piece := int64(0); piece < e.Count && e.write == writes; piece++ {
			row, last, words, tail := rowsOf(e.Piece(piece))
			for ; row <= last; row, words = row+1, ^uint64(0) {
				if row == last {
					words &= tail
				}
				if leaf := s.written[row/leafRows]; leaf != nil && leaf[row%leafRows]&words != 0 {
					return true
				}
			}
		}
	}
	return false
}

func (s *Screen) mark(entries []entry, written bool) {
	for i := range entries {
		e := &entries[i]
		for piece := int64(0); piece < e.Count && e.write; piece++ {
			row, last, words, tail := rowsOf(e.Piece(piece))
			for ; row <= last; row, words = row+1, ^uint64(0) {
				if row == last {
					words &= tail
				}
				leaf := &s.written[row/leafRows]
				if *leaf == nil {
					*leaf = new([leafRows]uint64)
				}
				if written {
					(*leaf)[row%leafRows] |= words
				} else {
					(*leaf)[row%leafRows] &^= words
				}
			}
		}
	}
}

package memory

const (
	// RowBytes is what one uint64 covers, with a bit for each word.
	RowBytes = 64 * WordBytes
	leafRows = 1 << 16
)

// WordSet is a sparse set of the words of memory. The zero WordSet is empty.
type WordSet struct {
	leaves [Limit / RowBytes / leafRows]*[leafRows]uint64
}

// RowsOf returns the rows that some bytes reach into, and their words in the first and the last.
func RowsOf(from, to Addr) (first, last, head, tail uint64) {
	first, last = uint64(from)/WordBytes, uint64(to-1)/WordBytes
	return first / 64, last / 64, ^uint64(0) << (first % 64), ^uint64(0) >> (63 - last%64)
}

// HasAny reports whether the set has a word that the bytes reach into.
func (s *WordSet) HasAny(from, to Addr) bool {
	row, last, words, tail := RowsOf(from, to)
	for ; row <= last; row, words = row+1, ^uint64(0) {
		if row == last {
			words &= tail
		}
		if leaf := s.leaves[row/leafRows]; leaf != nil && leaf[row%leafRows]&words != 0 {
			return true
		}
	}
	return false
}

// Set adds or removes the words that the bytes reach into.
func (s *WordSet) Set(from, to Addr, member bool) {
	row, last, words, tail := RowsOf(from, to)
	for ; row <= last; row, words = row+1, ^uint64(0) {
		if row == last {
			words &= tail
		}
		leaf := &s.leaves[row/leafRows]
		if *leaf == nil {
			*leaf = new([leafRows]uint64)
		}
		if member {
			(*leaf)[row%leafRows] |= words
		} else {
			(*leaf)[row%leafRows] &^= words
		}
	}
}

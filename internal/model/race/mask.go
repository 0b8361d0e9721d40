package race

import (
	"math/bits"

	"github.com/swrun/swrun/internal/model/memory"
)

// mask is the words of one page that an access touches. Only the rows in rows are valid.
type mask struct {
	rows  uint16
	words words
}

func firstRow(rows uint16) int { return bits.TrailingZeros16(rows) & (pageRows - 1) }

// fill sets the mask to the part of f in the page at base.
func (m *mask) fill(f memory.Footprint, base memory.Addr) {
	if f.Count == 1 {
		first := uint(max(f.Addr-base, 0)) / memory.WordBytes
		last := uint(min(f.End()-base, pageBytes)-1) / memory.WordBytes
		firstRow, lastRow := first/64%pageRows, last/64%pageRows
		for row := firstRow; row <= lastRow; row++ {
			m.words[row] = ^uint64(0)
		}
		m.words[firstRow] &= ^uint64(0) << (first % 64)
		m.words[lastRow] &= ^uint64(0) >> (63 - last%64)
		m.rows = uint16(2<<lastRow - 1<<firstRow)
		return
	}
	m.rows = 0
	for i := f.FirstAfter(base); i < f.Count; i++ {
		from, to := f.Piece(i)
		if from >= base+pageBytes {
			break
		}
		for at := max(from, base) &^ (memory.RowBytes - 1); at < min(to, base+pageBytes); at += memory.RowBytes {
			row := (at - base) / memory.RowBytes
			if m.rows&(1<<row) == 0 {
				m.rows, m.words[row] = m.rows|1<<row, 0
			}
			m.words[row] |= memory.Range(from, f.Size).Words(at, at+memory.RowBytes)
		}
	}
}

// common returns the offset of the first word that the mask shares with w in the given rows.
func (m *mask) common(w *words, rows uint16) (offset memory.Addr, found bool) {
	rows &= m.rows
	for ; rows != 0; rows &= rows - 1 {
		row := firstRow(rows)
		if both := m.words[row] & w[row]; both != 0 {
			return memory.Addr(row*memory.RowBytes + bits.TrailingZeros64(both)*memory.WordBytes), true
		}
	}
	return 0, false
}

func (m *mask) within(w *words) bool {
	for rows := m.rows; rows != 0; rows &= rows - 1 {
		if row := firstRow(rows); m.words[row]&^w[row] != 0 {
			return false
		}
	}
	return true
}

func (m *mask) addTo(w *words) {
	for rows := m.rows; rows != 0; rows &= rows - 1 {
		row := firstRow(rows)
		w[row] |= m.words[row]
	}
}

func (m *mask) removeFrom(r *record) {
	for rows := m.rows & r.rows; rows != 0; rows &= rows - 1 {
		row := firstRow(rows)
		r.words[row] &^= m.words[row]
		if r.words[row] == 0 {
			r.rows &^= 1 << row
		}
	}
}

// eachPage fills s.mask for every page that f touches, and calls visit with its address.
func (s *Shadow) eachPage(f memory.Footprint, visit func(base memory.Addr)) {
	for at, end := f.Addr, f.End(); at < end; {
		base := at &^ (pageBytes - 1)
		s.mask.fill(f, base)
		visit(base)
		at = base + pageBytes
		if f.Count > 1 && at < end {
			next, _ := f.Piece(f.FirstAfter(at))
			at = max(at, next)
		}
	}
}

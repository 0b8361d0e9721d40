package race

// holdersAbreast is how many parties' words of one row share a cache line of the host.
const holdersAbreast = 8

// holders says which words each party of a crowded page may have in its records,
// so that an access is compared only with the few parties that it can concern.
type holders [][pageRows][holdersAbreast]uint64

// cover makes room for the parties of a crowd. Only own can have a shortcut open.
func (h *holders) cover(parties []party, own *party) {
	for len(parties) >= holdersAbreast && !h.covers(len(parties)-1) {
		first := len(*h) * holdersAbreast
		*h = append(*h, [pageRows][holdersAbreast]uint64{})
		for place := first; place < len(parties) && h.covers(place); place++ {
			if p := &parties[place]; p == own && p.hasOpened() {
				h.widen(place)
			} else {
				h.narrow(place, p.readRows|p.wroteRows, p)
			}
		}
	}
}

func (p *party) hasOpened() bool {
	r := p.records
	for r != nil && !r.opened {
		r = r.next
	}
	return r != nil
}

func (h holders) covers(place int) bool { return place < len(h)*holdersAbreast }

func (h holders) at(place, row int) *uint64 {
	return &h[uint(place)/holdersAbreast][row][uint(place)%holdersAbreast]
}

// skip passes, from a place on, the parties that have none of a mask's words, if those lie in one row.
func (h holders) skip(place int, m *mask) int {
	for row := firstRow(m.rows); m.rows == 1<<row && h.covers(place); {
		held, words := &h[uint(place)/holdersAbreast][row], m.words[row]
		switch {
		case (held[0]|held[1]|held[2]|held[3]|held[4]|held[5]|held[6]|held[7])&words == 0:
			place = place&^(holdersAbreast-1) + holdersAbreast
		case held[uint(place)%holdersAbreast]&words == 0:
			place++
		default:
			return place
		}
	}
	return place
}

// mayHold reports whether a party may have any of a mask's words in the given rows.
func (h holders) mayHold(place int, m *mask, rows uint16) bool {
	for ; rows != 0; rows &= rows - 1 {
		if row := firstRow(rows); !h.covers(place) || *h.at(place, row)&m.words[row] != 0 {
			return true
		}
	}
	return false
}

func (h holders) add(place int, m *mask) {
	for rows := m.rows; rows != 0 && h.covers(place); rows &= rows - 1 {
		*h.at(place, firstRow(rows)) |= m.words[firstRow(rows)]
	}
}

// widen is for a party whose records are about to grow unseen, by shortcut.
func (h holders) widen(place int) {
	for row := 0; row < pageRows && h.covers(place); row++ {
		*h.at(place, row) = ^uint64(0)
	}
}

// narrow notes exactly what a party with no open shortcut holds of some rows.
func (h holders) narrow(place int, rows uint16, p *party) {
	for ; rows != 0 && h.covers(place); rows &= rows - 1 {
		row, held := firstRow(rows), uint64(0)
		for r := p.records; r != nil; r = r.next {
			held |= r.words[row]
		}
		*h.at(place, row) = held
	}
}

package lu

// block is the number of columns in a panel: one cache line of doubles.
const block = 32

// layout deals the matrix's blocks of columns in turn to slots, each of which
// some group holds. A group's rows end with its own copy of the right-hand side.
// Rows never move: the array order says which is in which position.
type layout struct {
	n, slots int
	width    int // of a slot, and so the column of the right-hand side
	pitch    int
}

// newLayout keeps one group for the checksum and, from four on, one as a spare.
func newLayout(n, groups int) layout {
	slots := max(groups-1, 1)
	if groups >= 4 {
		slots = groups - 2
	}
	width := (n + slots*block - 1) / (slots * block) * block
	// An odd number of lines a row spreads a column over all the cache's sets.
	return layout{n: slots * width, slots: slots, width: width, pitch: (width/block + 1 | 1) * block}
}

func (l layout) blocks() int { return l.n / block }

// factored is how many of a slot's blocks come before block k.
func (l layout) factored(slot, k int) int { return (k - slot + l.slots - 1) / l.slots }

func (l layout) at(group, row, column int) int { return (group*l.n+row)*l.pitch + column }

// A message is a row of pivots and then a panel's rows, or else a vector.
func (l layout) messageSize() int { return (l.n + 1) * block }

func (l layout) panelRow(group, position int) int { return group*l.messageSize() + (position+1)*block }

package cache

import (
	"math/bits"
	"slices"

	"github.com/swrun/swrun/internal/model/memory"
)

// A set's state is a word of flags, and then the number of each line, from the most recently used on.
// These flags are shifted by a line's rank.
const (
	isDirty = 1
	// hasNewMask says that the dirty mask is not that of the dirty line before. It follows the number.
	hasNewMask = 1 << mostWays
)

// AppendState appends all that decides the cache's future hits and write-backs. Two caches that
// hold the same lines in the same order of use have the same state, whichever ways they are in.
func (c *Cache) AppendState(state []uint32) []uint32 {
	at := len(state)
	state = slices.Grow(state, len(c.sets)+3*len(c.lines))
	state = state[:cap(state)]
	var mask uint64
	for i := range c.sets {
		order, lines := c.sets[i].order, c.lines[uint(i)*c.ways:][:c.ways]
		head, flags := at, uint32(0)
		at++
		for rank := range uint(len(lines)) {
			line := &lines[order%mostWays]
			order /= mostWays
			state[at] = line.number
			at++
			dirty := (line.Dirty | -line.Dirty) >> 63 // with no branch, for none could be predicted
			flags |= uint32(dirty) * isDirty << (rank % mostWays)
			if line.Dirty != mask&-dirty {
				flags, mask = flags|hasNewMask<<(rank%mostWays), line.Dirty
				state[at], state[at+1] = uint32(mask), uint32(mask>>32)
				at += 2
			}
		}
		state[head] = flags
	}
	return state[:at]
}

// SetState takes on what AppendState gave, and returns the words after it.
// The order in which Flush goes through the sets is not part of the state.
func (c *Cache) SetState(state []uint32) (rest []uint32) {
	var mask uint64
	at := 0
	for i := range c.sets {
		s, lines, flags := &c.sets[i], c.lines[uint(i)*c.ways:][:c.ways], state[at]
		at++
		*s = set{recent: state[at], listed: true, order: waysInTurn}
		c.filled[i] = uint32(i)
		for way := range lines {
			number := state[at]
			at++
			if flags&hasNewMask != 0 {
				mask = uint64(state[at]) | uint64(state[at+1])<<32
				at += 2
			}
			lines[way] = Line{number: number, pass: c.pass, Dirty: mask * uint64(flags&isDirty)}
			flags >>= 1
			flags &^= hasNewMask >> 1
			if number != 0 {
				s.marks[way/8%2] |= markOf(number) << (way % 8 * 8)
			}
		}
	}
	c.fill = len(c.sets)
	return state[at:]
}

// DropRange is Drop for the lines that hold any of [from, to). It costs what the range is long.
func (c *Cache) DropRange(from, to memory.Addr) {
	for number := uint32(from >> (c.shift & 63)); c.addr(number) < to; number++ {
		s, mark := &c.sets[number&c.setMask], markOf(number)
		for first := uint(0); first < c.ways; first += 8 {
			for left := s.candidates(first, mark); left != 0; left &= left - 1 {
				way := first + uint(bits.TrailingZeros64(left))/8
				if line := c.line(number, way); line.number == number {
					*line = Line{}
					s.hold(way, 0)
					s.demote(way, c.ways)
					s.recent = c.line(number, s.way(0)).number
				}
			}
		}
	}
}

// demote makes a way the least recently used of that many.
func (s *set) demote(way, ways uint) {
	s.promote(way)
	last := (ways - 1) * 4 & 63
	s.order = s.order>>4&(1<<last-1) | uint64(way)<<last
}

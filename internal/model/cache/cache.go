// Package cache models a set-associative, write-back cache. It holds tags and
// dirty masks only: the data stays in the arrays.
package cache

import (
	"math/bits"
	"slices"

	"github.com/swrun/swrun/internal/model/memory"
)

// Line is what a cache knows of a line that it holds.
type Line struct {
	number uint32 // address over line size; 0 marks an empty way
	pass   uint32 // when a walk last entered it
	Dirty  uint64 // a bit for each word written
}

// Below is what a cache misses to.
type Below interface {
	// Miss fetches the line at addr, after writing back the dirty words of the one at victim.
	Miss(addr, victim memory.Addr, dirty uint64)
}

// Cache replaces the least recently used line of a set.
type Cache struct {
	sets    []set
	lines   []Line // set by set
	ways    uint
	setMask uint32
	shift   uint
	filled  []uint32 // the sets that are not empty, so that a flush costs what is in use
	fill    int      // how many of those there are
	pass    uint32
	cursors []cursor
	walking int
}

// New returns an empty cache. The line size and the number of sets are powers of two.
func New(bytes, lineBytes, ways int) *Cache {
	sets := bytes / lineBytes / ways
	return &Cache{
		sets:    slices.Repeat([]set{{order: waysInTurn}}, sets),
		lines:   make([]Line, sets*ways),
		ways:    uint(ways),
		filled:  make([]uint32, sets),
		setMask: uint32(sets - 1),
		shift:   memory.Log2(lineBytes),
	}
}

// LineBytes is the size of a line.
func (c *Cache) LineBytes() int64 { return 1 << c.shift }

func (c *Cache) addr(number uint32) memory.Addr { return memory.Addr(number) << (c.shift & 63) }

// line is a way of the set that a line number, or a set's own, belongs to.
func (c *Cache) line(number uint32, way uint) *Line {
	return &c.lines[uint(number&c.setMask)*c.ways+way]
}

// use makes a line the most recent of its set and marks words dirty. On a miss
// it returns the line that made room.
func (c *Cache) use(number uint32, dirty uint64) (victim Line, hit bool) {
	s, mark := &c.sets[number&c.setMask], markOf(number)
	s.recent = number
	for first := uint(0); first < c.ways; first += 8 {
		for left := s.candidates(first, mark); left != 0; left &= left - 1 {
			way := first + uint(bits.TrailingZeros64(left))/8
			if line := c.line(number, way); line.number == number {
				s.promote(way)
				line.pass, line.Dirty = c.pass, line.Dirty|dirty
				return Line{}, true
			}
		}
	}
	if !s.listed {
		s.listed, c.filled[c.fill] = true, number&c.setMask
		c.fill++
	}
	way := s.way(c.ways - 1)
	s.order = s.order<<4 | uint64(way)
	s.hold(way, mark)
	line := c.line(number, way)
	victim = *line
	line.number, line.pass, line.Dirty = number, c.pass, dirty
	return victim, false
}

// Use touches the line that holds addr and marks words of it dirty. On a miss
// it returns the address and dirty words of the line that made room.
func (c *Cache) Use(addr memory.Addr, dirty uint64) (hit bool, victim memory.Addr, victimDirty uint64) {
	line, hit := c.use(uint32(addr>>(c.shift&63)), dirty)
	return hit, c.addr(line.number), line.Dirty
}

// Access is a load or store of contiguous bytes.
func (c *Cache) Access(addr memory.Addr, size int64, write bool, below Below) {
	shift, end := c.shift&63, addr+memory.Addr(size)-1
	first, last := uint32(addr>>shift), uint32(end>>shift)
	for number := first; number <= last; number++ {
		var dirty uint64
		if write {
			dirty = c.words(number, addr, end)
		}
		if s := &c.sets[number&c.setMask]; s.recent == number {
			if write {
				c.line(number, s.way(0)).Dirty |= dirty
			}
		} else if victim, hit := c.use(number, dirty); !hit {
			below.Miss(c.addr(number), c.addr(victim.number), victim.Dirty)
		}
	}
}

// Fresh reports whether a load would hit, and change nothing.
func (c *Cache) Fresh(addr memory.Addr, size int64) bool {
	first, last := uint32(addr>>(c.shift&63)), uint32((addr+memory.Addr(size)-1)>>(c.shift&63))
	return first == last && c.sets[first&c.setMask].recent == first
}

// Front is the most recent line of each set. A loop keeps one in its registers.
type Front struct {
	sets  []set
	shift uint
}

// Front returns the cache's front, which follows it as it changes.
func (c *Cache) Front() Front { return Front{c.sets, c.shift} }

// Holds is Fresh for one byte.
func (f Front) Holds(addr memory.Addr) bool {
	number := uint32(addr >> (f.shift & 63))
	return len(f.sets) > 0 && f.sets[int(number)&(len(f.sets)-1)].recent == number
}

// Dirty is a store to bytes that are Fresh.
func (c *Cache) Dirty(addr memory.Addr, size int64) {
	index, from := uint(addr>>(c.shift&63))&uint(c.setMask), uint(addr)&(1<<(c.shift&63)-1)
	line := &c.lines[index*c.ways+uint(c.sets[index].order%mostWays)]
	line.Dirty |= 2<<((from+uint(size)-1)/memory.WordBytes&63) - 1<<(from/memory.WordBytes&63)
}

// words has a bit for each word of a line from the first byte to the last, which reach into it.
func (c *Cache) words(number uint32, first, last memory.Addr) uint64 {
	start := c.addr(number)
	from, to := uint(max(first-start, 0)), uint(min(last-start, 1<<(c.shift&63)-1))
	return 2<<(to/memory.WordBytes&63) - 1<<(from/memory.WordBytes&63)
}

// Flush empties the cache, and hands each dirty line to writeBack.
func (c *Cache) Flush(writeBack func(addr memory.Addr, dirty uint64)) {
	for _, index := range c.filled[:c.fill] {
		s := &c.sets[index]
		for rank := range c.ways {
			if line := c.line(index, s.way(rank)); line.Dirty != 0 {
				writeBack(c.addr(line.number), line.Dirty)
			}
		}
		clear(c.lines[uint(index)*c.ways:][:c.ways])
		*s = set{order: waysInTurn}
	}
	c.fill = 0
}

// Drop removes the lines that leave selects, without writing them back.
func (c *Cache) Drop(leave func(memory.Addr) bool) {
	for _, index := range c.filled[:c.fill] {
		s := &c.sets[index]
		order := s.order
		s.recent = 0
		// The lines that stay are promoted from the oldest on, so the empty ways are next to go.
		for rank := c.ways; rank > 0; rank-- {
			way := uint(order>>(4*(rank-1))) % mostWays
			if line := c.line(index, way); line.number != 0 && !leave(c.addr(line.number)) {
				s.promote(way)
				s.recent = line.number
			} else {
				*line = Line{}
				s.hold(way, 0)
			}
		}
	}
}

// Evict is Flush for the lines that hold any of [from, to).
func (c *Cache) Evict(from, to memory.Addr, writeBack func(addr memory.Addr, dirty uint64)) {
	inRange := func(addr memory.Addr) bool { return addr < to && addr+memory.Addr(c.LineBytes()) > from }
	var dirty []Line // writeBack may let others run, so the cache is put in order first
	for _, index := range c.filled[:c.fill] {
		for _, line := range c.lines[uint(index)*c.ways:][:c.ways] {
			if line.Dirty != 0 && inRange(c.addr(line.number)) {
				dirty = append(dirty, line)
			}
		}
	}
	c.Drop(inRange)
	for _, line := range dirty {
		writeBack(c.addr(line.number), line.Dirty)
	}
}

// Package cache models a set-associative, write-back cache. It holds tags and
// dirty masks only: the data stays in the arrays.
package cache

import "github.com/swrun/swrun/sim/memory"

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
	lines   []Line // set by set, most recently used first
	ways    int
	setMask uint32
	shift   uint
	filled  []uint32 // the sets that are not empty, so that a flush costs what is in use
	listed  []bool
	pass    uint32
	cursors []cursor
}

// New returns an empty cache. The line size and the number of sets are powers of two.
func New(bytes, lineBytes, ways int) *Cache {
	sets := bytes / lineBytes / ways
	return &Cache{
		lines:   make([]Line, sets*ways),
		ways:    ways,
		setMask: uint32(sets - 1),
		shift:   memory.Log2(lineBytes),
		listed:  make([]bool, sets),
	}
}

// LineBytes is the size of a line.
func (c *Cache) LineBytes() int64 { return 1 << c.shift }

func (c *Cache) addr(number uint32) memory.Addr { return memory.Addr(number) << (c.shift & 63) }

func (c *Cache) set(number uint32) []Line {
	first := int(number&c.setMask) * c.ways
	return c.lines[first : first+c.ways]
}

// use makes a line the most recent of its set and marks words dirty. On a miss
// it returns the line that made room.
func (c *Cache) use(number uint32, dirty uint64) (victim Line, hit bool) {
	set := c.set(number)
	moving := set[0]
	if moving.number == 0 && !c.listed[number&c.setMask] {
		c.listed[number&c.setMask] = true
		c.filled = append(c.filled, number&c.setMask)
	}
	for i := 1; i < len(set) && moving.number != number; i++ {
		moving, set[i] = set[i], moving
	}
	if moving.number == number {
		set[0] = Line{number, c.pass, moving.Dirty | dirty}
		return Line{}, true
	}
	set[0] = Line{number, c.pass, dirty}
	return moving, false
}

// Use touches the line that holds addr and marks words of it dirty. On a miss
// it returns the address and dirty words of the line that made room.
func (c *Cache) Use(addr memory.Addr, dirty uint64) (hit bool, victim memory.Addr, victimDirty uint64) {
	line, hit := c.use(uint32(addr>>(c.shift&63)), dirty)
	return hit, c.addr(line.number), line.Dirty
}

// Hit does an Access that changes no line's place, and reports whether this was one.
func (c *Cache) Hit(addr memory.Addr, size int64, write bool) bool {
	number := uint32(addr >> (c.shift & 63))
	line := &c.lines[int(number&c.setMask)*c.ways]
	offset := uint64(addr) & (1<<(c.shift&63) - 1)
	end := offset + uint64(size) - 1
	if line.number != number || end>>(c.shift&63) != 0 {
		return false
	}
	if line.pass = c.pass; write {
		line.Dirty |= 2<<(end/memory.WordBytes&63) - 1<<(offset/memory.WordBytes&63)
	}
	return true
}

// Access is a single load or store.
func (c *Cache) Access(addr memory.Addr, size int64, write bool, below Below) {
	f := memory.Range(addr, size)
	shift := c.shift & 63
	for number := uint32(addr >> shift); number <= uint32((f.End()-1)>>shift); number++ {
		var dirty uint64
		if write {
			dirty = f.Words(c.addr(number), c.addr(number+1))
		}
		if victim, hit := c.use(number, dirty); !hit {
			below.Miss(c.addr(number), c.addr(victim.number), victim.Dirty)
		}
	}
}

// Flush empties the cache, and hands each dirty line to writeBack.
func (c *Cache) Flush(writeBack func(addr memory.Addr, dirty uint64)) {
	for _, index := range c.filled {
		set := c.set(index)
		for _, line := range set {
			if line.Dirty != 0 {
				writeBack(c.addr(line.number), line.Dirty)
			}
		}
		clear(set)
		c.listed[index] = false
	}
	c.filled = c.filled[:0]
}

// Drop removes the lines that leave selects, without writing them back.
func (c *Cache) Drop(leave func(memory.Addr) bool) {
	for _, index := range c.filled {
		set, kept := c.set(index), 0
		for _, line := range set {
			if line.number != 0 && !leave(c.addr(line.number)) {
				set[kept] = line
				kept++
			}
		}
		clear(set[kept:])
	}
}

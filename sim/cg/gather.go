package cg

import (
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/model/race"
)

// GatherHits is the quick way with a series of loads, each of size bytes at
// base plus one of the offsets. It makes those that take no more than a mark in
// the race check, up to the first that needs Access, and counts them.
func (c *Core) GatherHits(site memory.Site, base uint64, offsets []uint64, size int64) int {
	checked := c.machine.launch.open
	if c.cache == nil || c.auditor != nil || size != 4 && size != 8 || checked && c.IsMPE() {
		return 0
	}
	front, stray := c.cache.Front(), memory.Addr(size-1)|-memory.Limit // unaligned, or not in main memory
	if !checked {
		for i, offset := range offsets {
			if addr := memory.Addr(base + offset); addr&stray != 0 || !front.Holds(addr) {
				return i
			}
		}
		return len(offsets)
	}
	lane, words := c.group.checker.Lane(&c.order, site, false), race.Words(0, size)
	for i, offset := range offsets {
		addr := memory.Addr(base + offset)
		if addr&stray != 0 || !front.Holds(addr) || !lane.Add(addr, words<<(uint(addr)/memory.WordBytes%64)) {
			return i
		}
	}
	return len(offsets)
}

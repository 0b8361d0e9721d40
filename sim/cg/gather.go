package cg

import (
	"github.com/swrun/swrun/sim/memory"
	"github.com/swrun/swrun/sim/race"
)

// Gather is a load of size bytes from each of the addresses, which are in main memory.
func (c *Core) Gather(site memory.Site, addrs []memory.Addr, size int64) {
	quick := c.cache != nil && (size == 4 || size == 8) && (!c.IsMPE() || !c.machine.launch.open)
	for ; len(addrs) > 0; addrs = addrs[1:] {
		if quick {
			if addrs = addrs[c.gatherHits(site, addrs, size):]; len(addrs) == 0 {
				return
			}
		}
		c.Access(site, addrs[0], size, false)
	}
}

// gatherHits makes the loads that take no more than a mark in the race check,
// up to the first that does, and counts them. It calls nothing, for speed.
func (c *Core) gatherHits(site memory.Site, addrs []memory.Addr, size int64) int {
	front, askew := c.cache.Front(), memory.Addr(size-1)
	if !c.machine.launch.open {
		for i, addr := range addrs {
			if addr&askew != 0 || !front.Holds(addr) {
				return i
			}
		}
		return len(addrs)
	}
	lane, words := c.group.checker.Lane(&c.order, site, false), race.Words(0, size)
	for i, addr := range addrs {
		if addr&askew != 0 || !front.Holds(addr) || !lane.Add(addr, words<<(uint(addr)/memory.WordBytes%64)) {
			return i
		}
	}
	return len(addrs)
}

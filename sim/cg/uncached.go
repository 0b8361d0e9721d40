package cg

import (
	"slices"

	"github.com/swrun/swrun/internal/model/memory"
)

// registerBytes is the most that one uncached load or store moves, unless it is of a vector.
const registerBytes = 8

// Bypass has every access to a range of main memory go straight there.
func (m *Machine) Bypass(addr memory.Addr, size int64) {
	m.uncached = append(m.uncached, memory.Range(addr, size))
}

// EndBypass undoes the Bypass that began at addr.
func (m *Machine) EndBypass(addr memory.Addr) {
	m.uncached = slices.DeleteFunc(m.uncached, func(f memory.Footprint) bool { return f.Addr == addr })
}

// Bypasses reports whether addr is uncached memory.
func (m *Machine) Bypasses(addr memory.Addr) bool {
	return slices.ContainsFunc(m.uncached, func(f memory.Footprint) bool { return f.Addr <= addr && addr < f.End() })
}

func (m *Machine) bypassesAny(streams []memory.Stream) bool {
	return slices.ContainsFunc(streams, func(s memory.Stream) bool { return m.Bypasses(s.Addr) })
}

// accessUncached is Access with no cache. To a lock or a sync word in uncached memory, even a plain one orders the cores.
func (c *Core) accessUncached(site memory.Site, addr memory.Addr, size int64, write bool) {
	if size <= registerBytes && c.machine.Bypasses(addr) && c.machine.words[addr] != nil {
		c.Atomic(site, addr, size, AcquireRelease, func() bool { return write })
		return
	}
	c.Uncached(site, addr, size, write)
}

// Uncached is a load or store that goes straight to main memory. With no site
// it is not checked: the runtime's own words need no race check.
func (c *Core) Uncached(site memory.Site, addr memory.Addr, size int64, write bool) {
	c.Check.TouchUncached(site, memory.Range(addr, size), write)
	width := max(registerBytes, c.machine.Config.Source.Width(site))
	for at := int64(0); at < size; at += width {
		c.requestUncached(addr+memory.Addr(at), write)
	}
}

// requestUncached stalls for a load, but for a store only until the controller takes it.
func (c *Core) requestUncached(addr memory.Addr, write bool) {
	service := c.controller.Read
	if write {
		service = c.caches.wholeWrite
	}
	if c.Audit != nil {
		c.Audit.Uncached(service, write)
	}
	remote := c.controller.Book(addr, 1, service)
	if write {
		c.Request(service, 0)
	} else {
		c.Request(service, c.machine.costs.uncached+remote)
	}
}

// walkUncached sends every element of every stream to memory by itself.
func (c *Core) walkUncached(streams []memory.Stream, trips int) {
	for trip := range int64(trips) {
		for i := range streams {
			s := &streams[i]
			if s.Addr.InLDM() {
				continue
			}
			fresh := s.Size
			if trip > 0 {
				fresh = min(fresh, max(s.Stride, -s.Stride))
			}
			for addr := s.Addr + memory.Addr(trip*s.Stride); fresh > 0; fresh -= registerBytes {
				if s.Updates {
					c.requestUncached(addr, false)
				}
				c.requestUncached(addr, s.Write)
			}
		}
		c.ahead += c.caches.perTrip
	}
}

// loopSingly is Loop for streams that do not all go through the cache.
func (c *Core) loopSingly(cycles float64, flops int64, trips int, streams []memory.Stream) {
	c.Compute(0, flops)
	for trip := range int64(trips) {
		for _, s := range streams {
			c.Access(s.Site, s.Addr+memory.Addr(trip*s.Stride), s.Size, s.Write)
		}
		c.Compute(cycles/float64(trips), 0)
	}
}

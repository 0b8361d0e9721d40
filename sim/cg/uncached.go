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

// uncachedPath is a core's way to main memory past its caches.
type uncachedPath struct{ *Core }

// accessUncached is Access with no cache.
// To a lock or a sync word in uncached memory, even a plain one orders the cores.
func (c uncachedPath) accessUncached(site memory.Site, addr memory.Addr, size int64, write bool) {
	if c.recorder != nil {
		recorded(c).record(memory.Stream{Addr: addr, Size: size, Site: site, Write: write})
		return
	}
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
	width := uncachedPath{c}.accessWidth(site, size)
	for at := int64(0); at < size; at += width {
		uncachedPath{c}.requestUncached(addr+memory.Addr(at), write)
	}
}

// requestUncached stalls for a load, but for a store only until the controller takes it.
// Either opens a row, unless it is to the block of the core's last one. A store
// fills only part of its block, which must be read first.
func (c uncachedPath) requestUncached(addr memory.Addr, write bool) {
	service := c.controller.Read
	if write {
		service = c.controller.Partial
	}
	if block := addr / memory.BlockBytes; block != c.caches.openBlock {
		service, c.caches.openBlock = service+c.controller.Row, block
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

// walkUncached makes a loop's loads and stores one by one, as a core does that has no
// cache for them: an address that comes round again goes to memory again. If the loop
// is bypassing, some of its streams may be cached and others may be sync words, and
// none has been checked yet.
func (c uncachedPath) walkUncached(streams []memory.Stream, trips int, bypassing bool) {
	perTrip := c.caches.perTrip
	for trip := range int64(trips) {
		for i := range streams {
			s := &streams[i]
			addr, size := s.InTrip(trip)
			if s.Addr.InLDM() || size == 0 {
				continue
			}
			if bypassing {
				if s.Updates {
					c.Access(s.Site, addr, size, false)
				}
				c.Access(s.Site, addr, size, s.Write)
				continue
			}
			width := int64(s.Element)
			if width == 0 {
				width = c.accessWidth(s.Site, size)
			}
			for at := int64(0); at < size; at += width {
				if s.Updates {
					c.requestUncached(addr+memory.Addr(at), false)
				}
				c.requestUncached(addr+memory.Addr(at), s.Write)
			}
		}
		c.ahead += perTrip
	}
}

// accessWidth is the most that one instruction moves of an access of size bytes.
func (c uncachedPath) accessWidth(site memory.Site, size int64) int64 {
	if size <= registerBytes {
		return registerBytes
	}
	return max(registerBytes, c.machine.Config.Source.Width(site))
}

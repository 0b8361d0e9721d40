package cg

import (
	"slices"

	"github.com/swrun/swrun/sim/engine"
	"github.com/swrun/swrun/sim/memory"
)

// Flush writes back and empties a CPE's cache. The MPE's caches need none.
func (c *Core) Flush() {
	if c.IsMPE() {
		return
	}
	if c.order.Flush(); c.auditor != nil {
		c.locate()
		c.auditor.Flush(c.Tab.Sheet())
	}
	if c.cache != nil {
		c.writeBack(c.cache.Flush)
	}
}

// Evict is Flush for the lines that hold any of [from, to).
func (c *Core) Evict(from, to memory.Addr) {
	if c.IsMPE() || c.cache == nil || to <= from {
		return
	}
	c.group.checker.Exact().Evict(&c.order, from, int64(to-from))
	c.writeBack(func(each func(memory.Addr, uint64)) { c.cache.Evict(from, to, each) })
}

// KeepCache is what a CPE does in place of the Flush that ends a kernel.
func (c *Core) KeepCache() {
	if c.cache != nil && len(c.machine.Groups) == 1 {
		c.group.checker.Exact()
		c.machine.launch.unflushed = true
	}
}

// writeBack charges for dirty lines. They follow one another without waiting; only the last is waited for.
func (c *Core) writeBack(lines func(each func(addr memory.Addr, dirty uint64))) {
	c.spend(&c.Usage.Memory, c.machine.costs.flush)
	var last engine.Time
	lines(func(addr memory.Addr, dirty uint64) {
		service, remote := c.bookWriteBack(addr, dirty)
		c.Request(service, service)
		last = c.machine.costs.uncached + remote
	})
	c.spend(&c.Usage.Memory, last)
	c.auditSync(c.machine.costs.flush + last)
}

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

// bypass is an access to uncached memory. If the word is a lock or a flag, even a plain one orders the cores.
func (c *Core) bypass(site memory.Site, addr memory.Addr, size int64, write bool) {
	if size <= registerBytes && c.machine.words[addr] != nil {
		c.Atomic(site, addr, size, AcquireRelease, func() bool { return write })
		return
	}
	c.Uncached(site, addr, size, write)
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

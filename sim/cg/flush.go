package cg

import (
	"slices"

	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/memory"
)

// Flush writes back and empties a CPE's cache. The MPE's caches need none.
func (c *Core) Flush() {
	if c.IsMPE() {
		return
	}
	c.order.Flush()
	if c.auditor != nil {
		c.locate()
		c.auditor.Flush(c.Counters.AuditStats())
	}
	if c.cache != nil {
		w := c.beginWriteBack()
		c.cache.Flush(w.line)
		w.end()
	}
}

// Evict is Flush for the lines that hold any of [from, to).
func (c *Core) Evict(from, to memory.Addr) {
	if c.IsMPE() || c.cache == nil || to <= from {
		return
	}
	c.group.checker.Exact().Evict(&c.order, from, int64(to-from))
	w := c.beginWriteBack()
	c.cache.Evict(from, to, w.line)
	w.end()
}

// KeepCache is what a CPE does in place of the Flush that ends a kernel.
func (c *Core) KeepCache() {
	if c.cache != nil && len(c.machine.Groups) == 1 {
		c.group.checker.Exact()
		c.machine.launch.unflushed = true
	}
}

// writeBack charges for dirty lines. They follow one another without waiting; only the last is waited for.
type writeBack struct {
	core *Core
	last engine.Time
}

func (c *Core) beginWriteBack() writeBack {
	c.spend(&c.Usage.Memory, c.machine.costs.flush)
	return writeBack{core: c}
}

func (w *writeBack) line(addr memory.Addr, dirty uint64) {
	service, remote := w.core.bookWriteBack(addr, dirty)
	w.core.Request(service, service)
	w.last = w.core.machine.costs.uncached + remote
}

func (w *writeBack) end() {
	c := w.core
	c.spend(&c.Usage.Memory, w.last)
	c.auditSync(c.machine.costs.flush + w.last)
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

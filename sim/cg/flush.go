package cg

import (
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/memory"
)

// Flush writes back and empties a CPE's cache. The MPE's caches need none.
func (c *Core) Flush() {
	if c.IsMPE() {
		return
	}
	c.Check.Flushed()
	if c.Audit != nil {
		c.Audit.Flush()
	}
	if c.caches.l1 != nil {
		w := beginWriteBack(c)
		c.caches.l1.Flush(w.line)
		w.end()
	}
}

// Evict is Flush for the lines that hold any of [from, to).
func (c *Core) Evict(from, to memory.Addr) {
	if c.IsMPE() || c.caches.l1 == nil || to <= from {
		return
	}
	c.Check.Evicted(from, int64(to-from))
	w := beginWriteBack(c)
	c.caches.l1.Evict(from, to, w.line)
	w.end()
}

// TakeLine puts the line that holds addr into a CPE's cache without reading it, for stores that will fill it.
func (m *Machine) TakeLine(c *Core, addr memory.Addr) {
	if c.IsMPE() || c.caches.l1 == nil || m.Bypasses(addr) {
		return
	}
	if _, victim, dirty := c.caches.l1.Use(addr, 0); dirty != 0 {
		service, _ := c.caches.bookWriteBack(victim, dirty)
		c.Request(service, 0)
	}
}

// KeepCache is what a CPE does in place of the Flush that ends a kernel.
func (c *Core) KeepCache() {
	if c.caches.l1 != nil {
		c.Check.KeptCache()
		c.machine.launch.unflushed, c.machine.keptCache = true, true
	}
}

// writeBack charges for dirty lines. They follow one another without waiting; only the last is waited for.
type writeBack struct {
	core *Core
	last engine.Time
}

func beginWriteBack(c *Core) writeBack {
	c.spend(&c.Usage.Memory, c.machine.costs.flush)
	return writeBack{core: c}
}

func (w *writeBack) line(addr memory.Addr, dirty uint64) {
	service, remote := w.core.caches.bookWriteBack(addr, dirty)
	w.core.Request(service, service)
	w.last = w.core.machine.costs.uncached + remote
}

func (w *writeBack) end() {
	c := w.core
	c.spend(&c.Usage.Memory, w.last)
	if c.Audit != nil {
		c.Audit.Sync(c.machine.costs.flush + w.last)
	}
}

package cg

import (
	"github.com/swrun/swrun/internal/model/cache"
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/memory"
)

// caches is a core's way to main memory. It turns what they miss into time.
type caches struct {
	core *Core
	l1   *cache.Cache // nil on a CPE that has none
	l2   *cache.Cache // only the MPE has one
	tlb  *cache.Cache // of pages; nil on a CPE, and where a miss costs nothing
	code codeCache    // only a CPE's is modelled
	// The service of a block written back, and of a miss beyond its blocks.
	wholeWrite, fillSetup engine.Time

	openBlock memory.Addr // the number of the block of the last uncached access

	// Of the loop being walked.
	perTrip        engine.Time
	streamCounters []*Counters // nil unless each stream has its own
	overlap
}

// Trips is told that the walk of a loop has made that many more.
func (h *caches) Trips(n int) {
	work := h.perTrip * engine.Time(n)
	h.core.ahead += work
	h.slack += work
	h.sinceMiss += work
}

// Miss is told of a line that L1 lacks, and of the line that it pushes out.
func (h *caches) Miss(addr, victim memory.Addr, dirty uint64) {
	c := h.core
	if h.streamCounters != nil {
		c.Counters = h.streamCounters[h.l1.Walking()]
	}
	if h.l2 != nil {
		h.translate(addr)
		var hit bool
		hit, victim, dirty = h.useL2(addr, victim, dirty)
		if hit {
			return
		}
	}
	var service engine.Time
	if dirty != 0 {
		service, _ = h.bookWriteBack(victim, dirty)
	}
	blocks := (h.l1.LineBytes() + memory.BlockBytes - 1) / memory.BlockBytes
	fill := engine.Time(blocks)*c.controller.Read + h.fillSetup
	c.Usage.Misses++
	c.Counters.Misses++
	remote, costs := c.controller.Book(addr, blocks, fill), &c.machine.costs
	if h.l2 != nil {
		c.Request(service+fill, h.missStall(costs.mpe.miss+remote))
		return
	}
	c.Request(service+fill, costs.miss+remote)
}

// useL2 takes an L1 miss of the MPE, and the dirty line that it pushed out, to L2.
func (h *caches) useL2(addr, fromL1 memory.Addr, dirtyInL1 uint64) (hit bool, victim memory.Addr, dirty uint64) {
	c := h.core
	if dirtyInL1 != 0 {
		// The MPE has no dirty masks: it writes whole lines.
		whole := uint64(2)<<((h.l2.LineBytes()/memory.WordBytes-1)&63) - 1
		_, victim, dirty = h.l2.Use(fromL1, whole)
		if dirty != 0 {
			service, _ := h.bookWriteBack(victim, dirty)
			c.Request(service, 0)
		}
	}
	hit, victim, dirty = h.l2.Use(addr, 0)
	if hit {
		h.stall(h.l2Stall())
	}
	return hit, victim, dirty
}

// bookWriteBack returns the service of writing a line's dirty words, and what a remote home adds.
func (h *caches) bookWriteBack(addr memory.Addr, dirty uint64) (service, remote engine.Time) {
	controller := h.core.controller
	var blocks int64
	for ; dirty != 0; dirty >>= 32 {
		if words := uint32(dirty); words != 0 {
			service += controller.WriteService(words, h.wholeWrite)
			blocks++
		}
	}
	return service, controller.Book(addr, blocks, service)
}

// drop takes the lines that a launch has written out of the MPE's caches.
func (h *caches) drop(written func(memory.Addr) bool) {
	h.l1.Drop(written)
	h.l2.Drop(written)
	h.overlap = overlap{}
}

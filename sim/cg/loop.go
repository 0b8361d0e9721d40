package cg

import (
	"github.com/swrun/swrun/internal/model/cache"
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/memory"
)

// Loop charges a loop: its cycles when every access hits, spread over its
// trips, and whatever its streams miss on the way.
func (c *Core) Loop(cycles float64, flops int64, trips int, streams []memory.Stream) {
	if trips <= 0 {
		return
	}
	if c.recorder != nil {
		c.recorder.Record(cycles, trips, streams, recorded{c}.manner())
		c.Compute(cycles, flops)
		return
	}
	if c.Audit != nil && !c.Audit.InLoop() {
		c.Audit.BeginLoop(streams, trips, c.Clock.Cycles(cycles))
		c.Loop(cycles, flops, trips, streams)
		c.Audit.EndLoop()
		return
	}
	l1, bypassing := c.caches.l1, len(c.machine.uncached) > 0 && c.machine.bypassesAny(streams)
	cached := l1 != nil && !bypassing
	if cached && c.caches.streamCounters == nil && withinALine(streams, int64(trips), c.lineBytes()) {
		for i := range streams {
			s := &streams[i]
			c.Access(s.Site, s.Addr, s.Size+s.Stride*int64(trips-1), s.Write)
		}
		c.Compute(cycles, flops)
		return
	}
	inMain := false
	for i := range streams {
		s := &streams[i]
		if s.Addr.InLDM() {
			c.touchLDM(s.Site, s.Footprint(trips), trips, s.Write)
			continue
		}
		inMain = true
		if c.machine.Check.Watching() && !bypassing {
			c.Check.Touch(s.Site, s.Footprint(trips), s.Write)
		}
	}
	total := c.Clock.Cycles(cycles)
	c.bookWork(total, flops)
	if inMain {
		c.caches.perTrip = total / engine.Time(trips)
		total -= c.caches.perTrip * engine.Time(trips)
		switch {
		case !cached:
			uncachedPath{c}.walkUncached(streams, trips, bypassing)
		case c.queue != nil:
			c.queue.walk(c, streams, trips)
		case c.IsMPE():
			c.caches.walkOnMPE(streams, trips)
		default:
			l1.Walk(streams, trips, &c.caches)
		}
	}
	c.advance(total)
}

// lineBytes does not look at a cache that another host thread has.
func (c *Core) lineBytes() int64 {
	if c.queue != nil {
		return 1 << (c.queue.lineShift & 63)
	}
	return c.caches.l1.LineBytes()
}

// LoopOverLines is Loop for a body of several source lines, on a core with a
// cache. What a stream misses is booked to its own counters.
func (c *Core) LoopOverLines(cycles float64, flops int64, trips int, streams []memory.Stream, counters []*Counters) {
	c.caches.streamCounters = counters
	c.Loop(cycles, flops, trips, streams)
	c.caches.streamCounters = nil
}

// withinALine reports whether each stream is one range that moves up by a line
// at most. A walk would touch such ranges one after another.
func withinALine(streams []memory.Stream, trips, lineBytes int64) bool {
	for i := range streams {
		if s := &streams[i]; s.Stride < 0 || s.Stride > s.Size || s.Stride*trips > lineBytes || s.Addr.Far() {
			return false
		}
	}
	return true
}

// Access is a single load or store. Its issue slot belongs to a block that is charged separately.
func (c *Core) Access(site memory.Site, addr memory.Addr, size int64, write bool) {
	if addr.InLDM() {
		c.touchLDM(site, memory.Range(addr, size), 1, write)
		return
	}
	if c.Audit != nil {
		c.Audit.Access(memory.Stream{Addr: addr, Size: size, Site: site, Write: write})
	}
	l1 := c.caches.l1
	if l1 == nil || len(c.machine.uncached) > 0 && c.machine.Bypasses(addr) {
		uncachedPath{c}.accessUncached(site, addr, size, write)
		return
	}
	if c.machine.Check.Watching() {
		c.Check.Access(site, addr, size, write)
	}
	switch {
	case c.queue != nil:
		c.queue.access(c, addr, size, write)
	case !l1.Fresh(addr, size):
		l1.Access(addr, size, write, &c.caches)
	case write:
		l1.Dirty(addr, size)
	}
}

// GatherHits is the quick way with a series of loads, each of size bytes at
// base plus one of the offsets. It makes those that take no more than a mark in
// the race check, up to the first that needs Access, and counts them.
func (c *Core) GatherHits(site memory.Site, base uint64, offsets []uint64, size int64) int {
	if !c.gathersQuickly(size) {
		return 0
	}
	c.endQueue()
	if c.machine.launch.open {
		return c.Check.GatherHits(site, base, offsets, size, strayBits(size), c.caches.l1.Front())
	}
	return frontHits(c.caches.l1.Front(), base, offsets, size)
}

func (c *Core) gathersQuickly(size int64) bool {
	return c.caches.l1 != nil && c.Audit == nil && (size == 4 || size == 8) &&
		(!c.machine.launch.open || !c.IsMPE()) && len(c.machine.Check.Buffers()) == 0
}

// strayBits are those of an address that is unaligned, or not in main memory.
func strayBits(size int64) memory.Addr { return memory.Addr(size-1) | -memory.Limit }

func frontHits(front cache.Front, base uint64, offsets []uint64, size int64) int {
	stray := strayBits(size)
	for i, offset := range offsets {
		if addr := memory.Addr(base + offset); addr&stray != 0 || !front.Holds(addr) {
			return i
		}
	}
	return len(offsets)
}

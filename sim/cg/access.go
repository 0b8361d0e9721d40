package cg

import (
	"slices"

	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/model/race"
)

// registerBytes is the most that one uncached load or store moves, unless it is of a vector.
const registerBytes = 8

// Loop charges a loop: its cycles when every access hits, spread over its
// trips, and whatever its streams miss on the way. The streams are also
// checked, for races in main memory and against transfers in LDM.
func (c *Core) Loop(cycles float64, flops int64, trips int, streams []memory.Stream) {
	if trips <= 0 {
		return
	}
	if c.auditor != nil {
		c.auditLoop(cycles, flops, trips, streams)
		return
	}
	if len(c.machine.uncached) > 0 && slices.ContainsFunc(streams, func(s memory.Stream) bool { return c.machine.Bypasses(s.Addr) }) {
		c.loopSingly(cycles, flops, trips, streams)
		return
	}
	if c.cache != nil && c.lineCounters == nil && withinALine(streams, int64(trips), c.cache.LineBytes()) {
		for i := range streams {
			s := &streams[i]
			if size := s.Size + s.Stride*int64(trips-1); s.Addr.InLDM() {
				c.touchLDM(s.Site, memory.Range(s.Addr, size), 1, s.Write)
			} else {
				c.Access(s.Site, s.Addr, size, s.Write)
			}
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
		if c.machine.launch.open {
			c.check(s.Site, s.Footprint(trips), c.route(), s.Write)
		}
	}
	total := c.Clock.Cycles(cycles)
	c.bookWork(total, flops)
	if inMain {
		c.perTrip = total / engine.Time(trips)
		total -= c.perTrip * engine.Time(trips)
		if c.cache != nil {
			c.cache.Walk(streams, trips, (*walker)(c))
		} else {
			c.walkUncached(streams, trips)
		}
	}
	c.advance(total)
}

// LoopOverLines is Loop for a body of several source lines, on a core with a
// cache. What a stream misses is booked to its own counters.
func (c *Core) LoopOverLines(cycles float64, flops int64, trips int, streams []memory.Stream, lineCounters []*Counters) {
	c.lineCounters = lineCounters
	c.Loop(cycles, flops, trips, streams)
	c.lineCounters = nil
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
	if c.auditor != nil && !addr.InLDM() {
		c.auditor.Access(c.Counters.AuditStats(), memory.Stream{Addr: addr, Size: size, Site: site, Write: write}, c.Usage.Compute)
	}
	switch {
	case addr.InLDM():
		c.touchLDM(site, memory.Range(addr, size), 1, write)
	case len(c.machine.uncached) > 0 && c.machine.Bypasses(addr):
		c.bypass(site, addr, size, write)
	case c.cache == nil:
		c.Uncached(site, addr, size, write)
	default:
		if c.l2 == nil && c.machine.launch.open && site != 0 {
			checker := c.group.checker
			if words := race.Words(addr, size); words == 0 || !checker.Lane(&c.order, site, write).Add(addr, words) {
				checker.TouchCached(&c.order, site, addr, size, write)
			}
		} else if c.machine.launch.open {
			c.check(site, memory.Range(addr, size), c.route(), write)
		}
		if !c.cache.Fresh(addr, size) {
			c.cache.Access(addr, size, write, (*walker)(c))
		} else if write {
			c.cache.Dirty(addr, size)
		}
	}
}

// Uncached is a load or store that goes straight to main memory. With no site
// it is not checked: the runtime's own words need no race check.
func (c *Core) Uncached(site memory.Site, addr memory.Addr, size int64, write bool) {
	c.check(site, memory.Range(addr, size), race.Direct, write)
	width := max(registerBytes, c.machine.Config.Source.Width(site))
	for at := int64(0); at < size; at += width {
		c.requestUncached(addr+memory.Addr(at), write)
	}
}

// Forget tells the race check that a range is being freed or reused.
func (c *Core) Forget(addr memory.Addr, size int64) {
	if c.machine.launch.open {
		c.group.checker.Forget(&c.order, addr, size)
	}
}

// CountTask is told how many tasks a team has had, so that the race check does not slow down or grow with each.
func (c *Core) CountTask(tasks int) {
	const coarseAfter, thinEvery = 1 << 12, 1 << 15
	if tasks == coarseAfter {
		c.group.checker.Coarsen()
	} else if tasks%thinEvery == 0 {
		c.group.checker.Thin()
	}
}

func (c *Core) route() race.Route {
	if c.cache == nil || c.IsMPE() {
		return race.Direct
	}
	return race.Cached
}

// Check shows the race check an access that takes none of the core's time, such as the network's to a message.
func (c *Core) Check(site memory.Site, addr memory.Addr, size int64, write bool) {
	c.check(site, memory.Range(addr, size), c.route(), write)
}

func (c *Core) check(site memory.Site, f memory.Footprint, route race.Route, write bool) {
	if c.machine.launch.open && site != 0 {
		c.group.checker.Touch(race.Access{Clock: &c.order, Site: site, Route: route, Write: write}, f)
	}
}

// requestUncached stalls for a load, but for a store only until the controller takes it.
func (c *Core) requestUncached(addr memory.Addr, write bool) {
	if c.machine.Config.Audit {
		c.auditUncached(write)
	}
	if write {
		c.controller.Book(addr, 1, c.wholeWrite)
		c.Request(c.wholeWrite, 0)
		return
	}
	c.Request(c.controller.Read, c.machine.costs.uncached+c.controller.Book(addr, 1, c.controller.Read))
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
		c.ahead += c.perTrip
	}
}

// walker is a Core as its cache sees it.
type walker Core

func (w *walker) Trips(n int) {
	work := w.perTrip * engine.Time(n)
	w.ahead, w.slack = w.ahead+work, w.slack+work
}

func (w *walker) Miss(addr, victim memory.Addr, dirty uint64) {
	c := (*Core)(w)
	if c.lineCounters != nil {
		c.Counters = c.lineCounters[c.cache.Walking()]
	}
	var service engine.Time
	if c.l2 != nil {
		var hit bool
		hit, victim, dirty = c.useL2(addr, victim, dirty)
		if hit {
			return
		}
	}
	if dirty != 0 {
		service, _ = c.bookWriteBack(victim, dirty)
	}
	blocks := (c.cache.LineBytes() + memory.BlockBytes - 1) / memory.BlockBytes
	fill := engine.Time(blocks)*c.controller.Read + c.fillSetup
	c.Usage.Misses++
	c.Counters.Misses++
	remote := c.controller.Book(addr, blocks, fill)
	if c.l2 != nil {
		c.Request(service+fill, c.exposed(c.machine.costs.mpeMiss+engine.Time(float64(remote)*c.machine.costs.mpeOverlap)))
		return
	}
	c.Request(service+fill, c.machine.costs.miss+remote)
}

// useL2 takes an L1 miss of the MPE, and the dirty line that it pushed out, to L2.
func (c *Core) useL2(addr, fromL1 memory.Addr, dirtyInL1 uint64) (hit bool, victim memory.Addr, dirty uint64) {
	if dirtyInL1 != 0 {
		// The MPE has no dirty masks: it writes whole lines.
		whole := uint64(2)<<((c.l2.LineBytes()/memory.WordBytes-1)&63) - 1
		if _, victim, dirty := c.l2.Use(fromL1, whole); dirty != 0 {
			service, _ := c.bookWriteBack(victim, dirty)
			c.Request(service, 0)
		}
	}
	hit, victim, dirty = c.l2.Use(addr, 0)
	if hit {
		stall := c.exposed(c.machine.costs.l2Hit)
		c.Usage.Memory += stall
		c.Counters.Memory += stall
		c.ahead += stall
	}
	return hit, victim, dirty
}

// bookWriteBack returns the service of writing a line's dirty words, and what a remote home adds.
func (c *Core) bookWriteBack(addr memory.Addr, dirty uint64) (service, remote engine.Time) {
	var blocks int64
	for ; dirty != 0; dirty >>= 32 {
		if words := uint32(dirty); words != 0 {
			service += c.controller.WriteService(words, c.wholeWrite)
			blocks++
		}
	}
	return service, c.controller.Book(addr, blocks, service)
}

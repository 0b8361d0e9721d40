package check

import (
	"github.com/swrun/swrun/internal/model/cache"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/model/race"
)

// These calls show the race check a core's accesses to main memory. One with
// no site is the runtime's own, and is not checked.

// Touch is plain accesses, through the core's cache if it has one.
func (c *Core) Touch(site memory.Site, f memory.Footprint, write bool) {
	c.touch(site, f, c.route, write)
}

// TouchUncached is accesses that go straight to main memory.
func (c *Core) TouchUncached(site memory.Site, f memory.Footprint, write bool) {
	c.touch(site, f, race.Direct, write)
}

// TouchAtomic is an atomic access, which may also flush the core's cached copy of the word.
func (c *Core) TouchAtomic(site memory.Site, f memory.Footprint, flushes, write bool) {
	route := race.Atomic
	if flushes {
		route = race.FlushingAtomic
	}
	c.touch(site, f, route, write)
}

func (c *Core) touch(site memory.Site, f memory.Footprint, route race.Route, write bool) {
	c.checkBuffers(site, f, write)
	c.tellOfWrite(f, write, route == race.Atomic || route == race.FlushingAtomic)
	if c.monitor.racing && site != 0 {
		if c.isMPE() {
			c.monitor.noteMPE(site, f, route, write)
		}
		c.group.races.Touch(race.Access{Clock: &c.order, Site: site, Route: route, Write: write}, f)
		if c.loop.fromAccesses && route == c.route {
			c.touchInTrip(site, f, write)
		}
	}
}

func (c *Core) tellOfWrite(f memory.Footprint, write, atomic bool) {
	if c.Wrote != nil && (write || atomic) {
		c.Wrote(f, atomic)
	}
}

// Access is Touch for one load or store, with a quick way for a CPE's cache.
func (c *Core) Access(site memory.Site, addr memory.Addr, size int64, write bool) {
	if c.route != race.Cached || site == 0 || !c.monitor.racing || c.Wrote != nil {
		c.Touch(site, memory.Range(addr, size), write)
		return
	}
	if len(c.monitor.buffers) > 0 {
		c.checkBuffers(site, memory.Range(addr, size), write)
	}
	if c.loop.fromAccesses {
		c.touchInTrip(site, memory.Range(addr, size), write)
	}
	races, words := c.group.races, race.Words(addr, size)
	if words == 0 || !races.Lane(&c.order, site, write).Add(addr, words) {
		races.TouchCached(&c.order, site, addr, size, write)
	}
}

// GatherHits checks a series of loads, each of size bytes at base plus an offset, for as long as
// they have no stray bit, hit the front of the cache, and need no more than a mark. It counts them.
func (c *Core) GatherHits(
	site memory.Site, base uint64, offsets []uint64, size int64, stray memory.Addr, front cache.Front,
) int {
	lane, words := c.group.races.Lane(&c.order, site, false), race.Words(0, size)
	for i, offset := range offsets {
		addr := memory.Addr(base + offset)
		if addr&stray != 0 || !front.Holds(addr) || !lane.Add(addr, words<<(uint(addr)/memory.WordBytes%64)) {
			return i
		}
	}
	return len(offsets)
}

// Forget says that a range is being freed or reused.
func (c *Core) Forget(addr memory.Addr, size int64) {
	if c.monitor.racing {
		c.group.races.Forget(&c.order, addr, size)
	}
}

// Flushed says that the core has written back and emptied its cache.
func (c *Core) Flushed() { c.order.Flush() }

// Evicted is Flushed for the lines that hold any of a range.
func (c *Core) Evicted(addr memory.Addr, size int64) {
	c.group.races.Exact().Evict(&c.order, addr, size)
}

// KeptCache says that the core ends its kernel with no flush.
func (c *Core) KeptCache() { c.group.races.Exact() }

// CountTask is told how many tasks a team has had, so that the race check does not slow down or grow with each.
// Limits says so if that leaves anything out.
func (c *Core) CountTask(tasks int) {
	const coarseAfter, thinEvery = 1 << 12, 1 << 15
	if tasks == coarseAfter {
		c.group.races.Coarsen()
	} else if tasks%thinEvery == 0 {
		c.group.races.Thin()
	}
}

// Package race finds conflicting accesses to main memory. Races are defined by
// happens-before, not by the order in which the simulator happened to run the
// cores, and a cached write counts as visible only once it has been flushed.
package race

// tick packs a core's epoch over the latest epoch whose writes it has flushed.
// Both only grow, so the larger tick is the later one.
type tick uint64

func (t tick) epoch() uint32   { return uint32(t >> 32) }
func (t tick) flushed() uint32 { return uint32(t) }

// view is a vector clock. It never changes once made, so cores that leave a
// barrier together share one, and a stamp costs no copy. Nil knows nothing.
type view []tick

func (v view) of(core int) tick {
	if v == nil {
		return 0
	}
	return v[core]
}

func (v view) absorb(other view) {
	for i, t := range other {
		v[i] = max(v[i], t)
	}
}

func (v view) is(other view) bool {
	return len(v) == len(other) && (len(v) == 0 || &v[0] == &other[0])
}

// Clock is one core's place in the happens-before order.
type Clock struct {
	core, cores    int
	epoch, flushed uint32
	cachedIn       uint32 // the latest epoch with a cached access
	view           view
}

// NewClock returns the clock of one of that many cores.
func NewClock(core, cores int) Clock { return Clock{core: core, cores: cores, epoch: 1} }

func (c *Clock) tick() tick { return tick(c.epoch)<<32 | tick(c.flushed) }

// Moment is a point in one core's execution. The zero Moment has not come yet.
type Moment struct {
	core  int
	epoch uint32
}

// Now is the core's present moment.
func (c *Clock) Now() Moment { return Moment{c.core, c.epoch} }

// Follows reports whether m happened before the core's present.
func (c *Clock) Follows(m Moment) bool {
	return m.epoch != 0 && (m.core == c.core || c.view.of(m.core).epoch() >= m.epoch)
}

// Stamp is all that happened before a release. The zero Stamp is empty.
type Stamp struct {
	view view
	core int
	tick tick
}

// Release returns a stamp for other cores to Acquire.
func (c *Clock) Release() Stamp {
	s := Stamp{c.view, c.core, c.tick()}
	c.epoch++
	return s
}

// ReleaseInto is Release for a word that several cores write in turn: the
// result also carries the earlier stamp, which the core itself does not acquire.
func (c *Clock) ReleaseInto(earlier Stamp) Stamp {
	s := c.Release()
	if earlier.tick != 0 {
		s.view = c.with(earlier)
	}
	return s
}

// Acquire orders the core after a release.
func (c *Clock) Acquire(s Stamp) {
	if s.tick == 0 || s.view.is(c.view) && (s.core == c.core || c.view.of(s.core) >= s.tick) {
		return
	}
	c.view = c.with(s)
	c.epoch++
}

func (c *Clock) with(s Stamp) view {
	merged := make(view, c.cores)
	copy(merged, c.view)
	merged.absorb(s.view)
	merged[s.core] = max(merged[s.core], s.tick)
	return merged
}

// Flush notes that the core's cache has been written back and emptied.
func (c *Clock) Flush() {
	c.flushed = c.epoch
	c.epoch++
}

// Meet orders each of the cores after all the others, as a barrier does.
func Meet(clocks []*Clock) {
	merged := make(view, clocks[0].cores)
	var last view
	for _, c := range clocks {
		if !c.view.is(last) {
			merged.absorb(c.view)
			last = c.view
		}
		merged[c.core] = c.tick()
	}
	for _, c := range clocks {
		c.view = merged
		c.epoch++
	}
}

// Package race finds conflicting accesses to main memory. Races are defined by
// happens-before, not by the order in which the simulator happened to run the
// cores, and a cached write counts as visible only once it has been flushed.
package race

// tick packs a core's epoch over the latest epoch whose writes it has flushed.
// Both only grow, so the larger tick is the later one.
type tick uint64

func (t tick) epoch() uint32   { return uint32(t >> 32) }
func (t tick) flushed() uint32 { return uint32(t) }

// BlockCores is how many cores share a block of a view. A core group should fill one.
const BlockCores = 65

// view is a vector clock. Neither it nor its blocks change once made, so cores
// that leave a barrier together share one, a stamp costs no copy, and a sync
// within one group copies that group's block only. Nil knows nothing.
type view []*block

type block [BlockCores]tick

func (v view) of(core int) tick {
	if v == nil || v[core/BlockCores] == nil {
		return 0
	}
	return v[core/BlockCores][core%BlockCores]
}

func (v view) is(other view) bool {
	return len(v) == len(other) && (len(v) == 0 || &v[0] == &other[0])
}

// draft is a view that is being made. It copies a block before changing it.
type draft struct {
	view
	own uint64 // a bit for each block that has been copied
}

func newDraft(cores int) draft { return draft{view: make(view, blocksFor(cores))} }

func blocksFor(cores int) int { return (cores + BlockCores - 1) / BlockCores }

func (d *draft) writable(i int) *block {
	if d.own&(1<<i) == 0 {
		fresh := new(block)
		if d.view[i] != nil {
			*fresh = *d.view[i]
		}
		d.view[i], d.own = fresh, d.own|1<<i
	}
	return d.view[i]
}

func (d *draft) absorb(other view) {
	for i, theirs := range other {
		switch {
		case theirs == nil || theirs == d.view[i]:
		case d.view[i] == nil:
			d.view[i] = theirs
		default:
			ours := d.writable(i)
			for core, t := range theirs {
				ours[core] = max(ours[core], t)
			}
		}
	}
}

func (d *draft) raise(core int, t tick) {
	if d.of(core) < t {
		d.writable(core / BlockCores)[core%BlockCores] = t
	}
}

// Clock is one core's place in the happens-before order.
type Clock struct {
	core, cores    int
	epoch, flushed uint32
	cachedIn       uint32 // the latest epoch with a cached access
	view           view
	// lucky is what it knew in its latest blind section.
	lucky view
	at    taskStep
	// Personal says that the core's thread knows which one it is, so that its tasks may share data of its own.
	Personal bool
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
	core int32
	// mixed says that it may know more than its core did.
	mixed bool
	tick  tick
}

// Release returns a stamp for other cores to Acquire.
func (c *Clock) Release() Stamp {
	s := Stamp{view: c.view, core: int32(c.core), tick: c.tick()}
	c.epoch++
	return s
}

// ReleaseInto is Release for a word that several cores write in turn: the
// result also carries the earlier stamp, which the core itself does not acquire.
func (c *Clock) ReleaseInto(earlier Stamp) Stamp {
	s := c.Release()
	if earlier.tick != 0 {
		s.view, s.mixed = c.with(earlier), true
	}
	return s
}

// Acquire orders the core after a release.
func (c *Clock) Acquire(s Stamp) {
	if s.tick != 0 {
		c.noteSync()
	}
	c.Follow(s)
}

// Follow is Acquire for an order between tasks, which their [Task] knows too.
func (c *Clock) Follow(s Stamp) {
	if c.lacks(s) {
		c.view = c.with(s)
		c.epoch++
	}
}

// lacks reports whether the stamp may know something that the core does not.
func (c *Clock) lacks(s Stamp) bool {
	core := int(s.core)
	return s.tick != 0 && (s.mixed && !s.view.is(c.view) || core != c.core && c.view.of(core) < s.tick)
}

func (c *Clock) with(s Stamp) view {
	merged := newDraft(c.cores)
	merged.absorb(c.view)
	merged.absorb(s.view)
	merged.raise(int(s.core), s.tick)
	return merged.view
}

// Flush notes that the core's cache has been written back and emptied.
func (c *Clock) Flush() {
	c.flushed = c.epoch
	c.epoch++
}

// Meet orders each of the cores after all the others, as a barrier does.
func Meet(clocks []*Clock) {
	merged := newDraft(clocks[0].cores)
	var last view
	for _, c := range clocks {
		if !c.view.is(last) {
			merged.absorb(c.view)
			last = c.view
		}
		merged.raise(c.core, c.tick())
	}
	for _, c := range clocks {
		c.view = merged.view
		c.epoch++
		c.noteSync()
	}
}

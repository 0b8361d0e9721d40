package check

import (
	"github.com/swrun/swrun/internal/model/race"
)

// Release marks all that the core has done so far, for another to Acquire.
func (c *Core) Release() race.Stamp { return c.order.Release() }

// ReleaseInto is Release, joined with an earlier one.
func (c *Core) ReleaseInto(s race.Stamp) race.Stamp { return c.order.ReleaseInto(s) }

// Acquire orders the core after a Release.
func (c *Core) Acquire(s race.Stamp) { c.order.Acquire(s) }

// Follow is Acquire for an order between tasks.
func (c *Core) Follow(s race.Stamp) { c.order.Follow(s) }

// Consume is Follow for each of the stamps, and empties them.
func (c *Core) Consume(s *race.Stamps) { c.order.Consume(s) }

// Barrier orders the cores that meet at one.
type Barrier struct{ clocks []*race.Clock }

// Arrive adds a core.
func (b *Barrier) Arrive(c *Core) { b.clocks = append(b.clocks, &c.order) }

// Open orders each core that has arrived after all of them, and empties the barrier.
func (b *Barrier) Open() {
	race.Meet(b.clocks)
	b.Clear()
}

// Clear empties the barrier, and orders nothing.
func (b *Barrier) Clear() { b.clocks = b.clocks[:0] }

package race

// Broadcast is a stamp that several cores acquire. Those that knew the same before know the same
// after, so they share one view, and the barrier that they next meet at has few to merge.
type Broadcast struct {
	Stamp
	before, after view
}

// Receive is Acquire for a broadcast.
func (c *Clock) Receive(b *Broadcast) {
	if b.after != nil && c.view.is(b.before) && c.lacks(b.Stamp) {
		c.noteSync()
		c.view = b.after
		c.epoch++
		return
	}
	before := c.view
	c.Acquire(b.Stamp)
	if !c.view.is(before) {
		b.before, b.after = before, c.view
	}
}

package cg

import "github.com/swrun/swrun/internal/model/engine"

// mark is a point of the log whose time is wanted. Asking that way spares the core a Sync.
type mark struct {
	time     *engine.Time // which so far counts from the end of the request before
	requests int
}

// Mark has the present time stored, before the next deferred step or the end of the next Sync.
func (c *Core) Mark(time *engine.Time) {
	if c.mark.time != nil {
		c.Sync()
	}
	*time = c.ahead
	if len(c.log) == 0 {
		*time += c.now
	} else {
		c.mark = mark{time, len(c.log)}
	}
}

// settleMark uses what applying the log has left in each request: the time at which it was done.
func (c *actor) settleMark() {
	if m := c.mark; m.time != nil && m.requests <= c.applied {
		*m.time += c.log[m.requests-1].after
		c.mark = mark{}
	}
}

// Present is SyncMachine and Now, and costs nothing if the core has not run ahead since.
func (c *Core) Present() engine.Time {
	if c.machine.apart {
		c.SyncMachine()
	} else if len(c.log) > 0 || c.ahead > 0 {
		c.Sync()
	}
	return c.now
}

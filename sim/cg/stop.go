package cg

import (
	"github.com/swrun/swrun/internal/model/engine"
)

// At calls f at a simulated time, to bring about a fault. So that one time holds
// for all of them, the groups no longer run apart. Call it outside a launch.
func (m *Machine) At(at engine.Time, f func(now engine.Time)) {
	m.together = true
	m.Groups[0].timeline.At(min(at, engine.Never/2), f)
	m.reached(m.Groups[0])
}

// Abort ends the run, from a callback of At.
func (m *Machine) Abort() {
	m.Groups[0].failed = true
	m.Groups[0].timeline.Pause()
}

// killed unwinds a CPE inside RunUnlessFailed when its group fails.
type killed struct{}

// RunUnlessFailed runs body unless the core's group has failed, and gives it up at once
// if the group fails meanwhile. Body must start no transfer. The code around it
// goes on, so that the launch can still be joined.
func (c *Core) RunUnlessFailed(body func()) {
	c.SyncMachine()
	if c.group.down {
		return
	}
	c.mayFail = true
	defer func() {
		c.mayFail, c.failing, c.waitingFor = false, false, nil
		if r := recover(); r != nil && r != (killed{}) {
			panic(r)
		}
	}()
	body()
}

// Down reports whether the group has failed.
func (g *Group) Down() bool { return g.down }

// Stop fails the group, from a callback of Machine.At.
func (g *Group) Stop(now engine.Time) {
	g.down = true
	for meeting, b := range g.barriers {
		if !meeting.Closing {
			b.arrived = b.arrived[:0]
			b.order.Clear()
		}
	}
	for _, c := range g.CPEs {
		c.failing = c.mayFail
		if c.failing && c.waitingFor != nil {
			if s := c.sleepsOn; s != nil {
				s.removeSleeper(c)
			}
			c.wake(now)
		}
	}
}

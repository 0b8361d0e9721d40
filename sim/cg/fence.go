package cg

import "github.com/swrun/swrun/internal/model/engine"

// fences holds back the transfers that a CPE has issued after a Fence.
type fences struct {
	held     []func(now engine.Time) // what starts each of them; nil stands for a fence
	withheld int                     // how many of the CPE's flying transfers those are
}

// Fence keeps the CPE's later transfers from starting until its earlier ones are over. The CPE itself goes on.
func (c *Core) Fence() {
	c.Check.Fence()
	c.Sync()
	if c.flying > 0 {
		c.held = append(c.held, nil)
	}
}

func (c transferPort) hold(start func(now engine.Time)) {
	c.held = append(c.held, start)
	c.withheld++
}

// endTransfer counts one of the CPE's own as over. The last before a fence starts those up to the next.
func (c transferPort) endTransfer(now engine.Time) {
	c.flying--
	for len(c.held) > 0 && (c.held[0] != nil || c.flying == c.withheld) {
		start := c.held[0]
		c.held = c.held[1:]
		if start != nil {
			c.withheld--
			start(now)
		}
	}
}

package gofront

import (
	"github.com/swrun/swrun/internal/analysis/profile"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/sim/cg"
)

// siteAttribution is how a core books a runtime's work without a look at the call stack.
type siteAttribution struct {
	locate       func() // the core's own, while it is put off
	lineCounters [16]siteCounters
}

type siteCounters struct {
	root     *profile.Node
	site     memory.Site
	counters *cg.Counters
}

// BookAt books all that the core does to one line of Go, or with no site to the kernel, until BookByStack.
func (c *Core) BookAt(site memory.Site) {
	if c.sim.Locate != nil {
		c.attribution.locate, c.sim.Locate = c.sim.Locate, nil
	}
	root := c.view.Root
	if c.attribution.locate == nil || root == nil {
		return
	}
	known := &c.attribution.lineCounters[uint64(site)*0x9e3779b97f4a7c15>>60]
	if known.root != root || known.site != site {
		*known = siteCounters{root, site, &root.Below(c.framesAt(site)).Counters}
	}
	c.sim.Counters = known.counters
}

// BookByStack undoes BookAt.
func (c *Core) BookByStack() {
	if c.attribution.locate != nil {
		c.sim.Locate = c.attribution.locate
	}
}

func (c *Core) framesAt(site memory.Site) []record.Frame {
	if frame := c.frameOf(uintptr(site)).Frame; site != 0 && frame.Line > 0 {
		return []record.Frame{frame}
	}
	return nil
}

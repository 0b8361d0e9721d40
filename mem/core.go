package mem

import (
	"github.com/swrun/swrun/internal/analysis/profile"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/sim/cg"
)

// Core is the MPE or CPE that a kernel runs on. Threads of package gomp and
// CPEs of package athread embed one.
type Core struct {
	sim     *cg.Core
	process *Process
	prices  *priceTable
	untimed bool
	pinned  memory.Site
	loop    Loop
	view    *profile.View
	bills   []bill // by the index of a price
	// node is the latest stack that was looked up, and marked that of the latest marker in an audit.
	node, marked *profile.Node
	aside        aside
	spin         spin
	// farOffset turns an address in the CPE's LDM into the one that others use.
	farOffset memory.Addr
}

// Runner is a Core, or anything that embeds one.
type Runner interface {
	base() *Core
}

func (c *Core) base() *Core { return c }

// Count charges the straight-line code of the block that it stands in, once.
// It meters what is no counted loop: the body of a search, or a costly branch.
//
//go:noinline
func (c *Core) Count() {
	if !c.untimed {
		p := c.priceAt(returnAddress(), "Count")
		c.bill(p, 1)
		c.sim.Compute(p.cycles, p.flops)
		if p.waits {
			c.stayInSpin(p.cycles)
		}
	}
}

// Seconds is the core's simulated time.
func (c *Core) Seconds() float64 { return c.sim.Now().Seconds() }

// Cycles is the core's cycle counter.
func (c *Core) Cycles() float64 { return c.sim.Clock.Count(c.sim.Now()) }

// The rest is for the runtimes that are built on this package.

// Sim is the simulated core itself.
func (c *Core) Sim() *cg.Core { return c.sim }

// Overhead charges that many dependent integer instructions of a runtime's own.
func (c *Core) Overhead(instructions int) {
	if !c.untimed {
		c.sim.Compute(float64(instructions*c.sim.Pipeline.Core.IntCycles), 0)
	}
}

// Untimed runs f with no model at all, as plain Go.
func (c *Core) Untimed(f func()) {
	was := c.untimed
	c.untimed = true
	f()
	c.untimed = was
}

// Caller is the site that the calling function was called from, or the pinned one.
//
//go:noinline
func (c *Core) Caller() memory.Site {
	if c.pinned != 0 {
		return c.pinned
	}
	// Two return addresses settle the answer, whatever was inlined between them,
	// unless the outer one lies in a wrapper, which is why it must be borne out.
	from, outer := returnAddresses()
	known := &c.prices.callers[(from^outer)%uintptr(len(c.prices.callers))]
	if known.from == from && known.outer == outer && from != 0 {
		return known.site
	}
	site := caller(1)
	if site == outer || frameAt(site).Entry == frameAt(from).Entry {
		*known = knownCaller{from, outer, memory.Site(site)}
	}
	return memory.Site(site)
}

type knownCaller struct {
	from, outer uintptr
	site        memory.Site
}

// Pin makes Caller answer with site, until it is called with 0. It returns the site that was pinned before.
func (c *Core) Pin(site memory.Site) memory.Site {
	site, c.pinned = c.pinned, site
	return site
}

package gofront

import (
	"github.com/swrun/swrun/internal/analysis/profile"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/sim/cg"
)

// Core is the MPE or CPE that a kernel runs on.
type Core struct {
	sim     *cg.Core
	process *Process
	prices  *priceTable
	untimed bool
	pinned  memory.Site
	loop    loop
	view    *profile.View
	samples []stackSample // by the index of a price
	// node is the latest stack that was looked up, and marked that of the latest marker in an audit.
	node, marked *profile.Node
	attribution  siteAttribution
	spin         spinState
	kept         map[lender][]memory.Stream
	unset        unsetWatch
	// farOffset turns an address in the CPE's LDM into the one that others use.
	farOffset memory.Addr
	tracing
}

// tracing is a core's part in reuse.
type tracing struct {
	trace tracer // nil unless its kernel may be reused
	// op and decoded are the memory of the operation that is being written, and of one's streams.
	op      []uint64
	decoded []memory.Stream
	// traceable is the end of the addresses that an operation can access.
	traceable memory.Addr
	// bookedTo stands for the call stack of a request that the model makes up for.
	bookedTo *cg.Counters
	fiber    fiber
}

// Holder holds a Core and exports nothing, so a public type can embed it and show users none of the Core's methods.
type Holder struct{ held Core }

func (h *Holder) core() *Core { return &h.held }

// Runner is anything that embeds a Holder, as mem.Core and the runtimes' threads do.
type Runner interface{ core() *Core }

// Of returns a runner's Core.
func Of(r Runner) *Core { return r.core() }

// Sim is the simulated core itself. Outside Ask, a kernel that calls it cannot be reused.
func (c *Core) Sim() *cg.Core {
	if c.trace != nil {
		c.endTrace()
	}
	return c.sim
}

// Fixed is Sim for what the model does not change as it runs, such as the core's number.
func (c *Core) Fixed() *cg.Core { return c.sim }

// Process is the program that the core belongs to.
func (c *Core) Process() *Process { return c.process }

// FarOffset turns an address in the CPE's LDM into the one that others use.
func (c *Core) FarOffset() memory.Addr { return c.farOffset }

// Timed reports whether the core is charged for what it does.
func (c *Core) Timed() bool { return !c.untimed }

// Count charges a marker's share of its block.
func (c *Core) Count(p *Price) {
	if booked := c.book(p, 1); c.trace != nil && !p.Waits() {
		c.send(countOp, p.index, uint64(booked.number))
	} else {
		c.Sim().Counters = booked.counters
		c.sim.Compute(p.Once.Cycles, p.Once.Flops)
	}
	if p.kept != nil {
		c.useKept(p, 1, nil)
	}
	if p.Waits() {
		c.continueSpin(p.Once.Cycles)
		c.spin.stayed = c.spin.stayed || p.wait.Stays
	}
}

// Access charges a Get or a Set of one element of a block.
func (c *Core) Access(p *Price, block *memory.Allocation, addr memory.Addr, size int64, write bool) {
	block.Use.Note(write)
	if booked := c.book(p, 1); c.trace != nil && !p.Waits() && c.mayTrace(addr) {
		c.send(loadOp+opKind(flag(write, 1)), p.index, uint64(booked.number), uint64(addr), uint64(size))
	} else {
		c.Sim().Counters = booked.counters
		c.chargeAccess(p, addr, size, write)
	}
	if p.kept != nil {
		c.useKept(p, 1, nil)
	}
	if p.Waits() {
		c.poll(p, addr, block.Name)
	}
}

func (c *Core) chargeAccess(p *Price, addr memory.Addr, size int64, write bool) {
	if p.gathers {
		c.sim.Overlap(p.reach, false)
		c.sim.Gather(c.sim.Clock.Cycles(p.Once.Cycles))
		c.sim.Access(p.site, addr, size, write)
		c.sim.EndOverlap()
	} else {
		c.sim.Access(p.site, addr, size, write)
	}
	c.sim.Compute(p.Once.Cycles, p.Once.Flops)
}

// Untimed runs f with no model at all, as plain Go.
func (c *Core) Untimed(f func()) {
	was := c.untimed
	c.untimed = true
	f()
	c.untimed = was
}

// Caller is the site that the calling function was called from, or the one that its runner has pinned.
//
//go:noinline
func Caller(r Runner) memory.Site {
	c := r.core()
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
	site := CallerPC(1)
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

package mem

import (
	"github.com/swrun/swrun/internal/gofront"
	"github.com/swrun/swrun/sim/cg"
)

// Core is the MPE or CPE that a kernel runs on. Threads of package gomp and
// CPEs of package athread embed one.
type Core struct {
	holder
	loop Loop
}

// holder lets the runtimes reach the core's meter, through gofront.Of, and nobody else.
type holder = gofront.Holder

// Runner is a Core, or anything that embeds one.
type Runner interface {
	base() *Core
}

func (c *Core) base() *Core { return c }

func (c *Core) meter() *gofront.Core { return gofront.Of(&c.holder) }

// Owner is what main-memory arrays belong to: a workload's host, or an MPE.
type Owner interface {
	Process() *gofront.Process
}

// Count charges the straight-line code of the block that it stands in, once.
// It meters what is no counted loop: the body of a search, or a costly branch.
//
//go:noinline
func (c *Core) Count() {
	if m := c.meter(); m.Timed() {
		m.Count(m.PriceAt(gofront.ReturnAddress(), "Count"))
	}
}

// Seconds is the core's simulated time.
func (c *Core) Seconds() float64 { return c.Sim().Now().Seconds() }

// Cycles is the core's cycle counter.
func (c *Core) Cycles() float64 { return c.Sim().Clock.Count(c.Sim().Now()) }

// Lanes is the number of elements in one of the core's vectors.
func (c *Core) Lanes() int { return c.meter().Fixed().Pipeline.Core.VectorLanes }

// Sim is the simulated core itself. A kernel that calls it is simulated every time.
func (c *Core) Sim() *cg.Core { return c.meter().Sim() }

// Overhead charges that many dependent integer instructions which are not in the source.
func (c *Core) Overhead(instructions int) {
	if m := c.meter(); m.Timed() {
		m.Compute(instructions * m.Fixed().Pipeline.Core.IntCycles)
	}
}

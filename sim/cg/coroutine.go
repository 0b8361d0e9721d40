package cg

import (
	"fmt"
	"iter"

	"github.com/swrun/swrun/internal/model/check"
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/sim/finding"
)

// coroutine is the goroutine of a core. Only one of a group's runs at a time.
type coroutine struct {
	body  func() // nil when the core is not running anything
	next  func() (struct{}, bool)
	stop  func()
	yield func(struct{}) bool
	// executing says that it is this one.
	executing bool

	waitingFor fmt.Stringer
	ready      func() bool
	stoppedAt  memory.Site
	halting    bool
	sleepsOn   *Signal
	// mayFail says that the core is inside RunUnlessFailed, and failing that its group has failed there.
	mayFail, failing bool
}

// halted unwinds a core's goroutine when the machine stops under it.
type halted struct{}

// Start has an idle core run body from the given time. Another core may call it after SyncMachine.
func (c *Core) Start(at engine.Time, body func()) {
	c.body = body
	c.group.starting++
	c.timeline.Schedule(c.slot, max(at, c.now, c.timeline.Now()))
	c.machine.reached(c.group)
}

// Running reports whether the core has been started and has not returned.
func (c *Core) Running() bool { return c.body != nil }

// Executing reports whether the core's own code has the host thread, as it must to be charged.
func (c *Core) Executing() bool { return c.executing || c.alone || c.halting }

// scheduled is a core as the machine runs and stops it.
type scheduled struct{ *Core }

func (c scheduled) resume() {
	if c.machine.interrupted.Load() {
		c.timeline.Pause()
		return
	}
	if c.next == nil {
		c.next, c.stop = iter.Pull(c.runBodies)
	}
	c.executing = true
	c.next()
	c.executing = false
}

// runBodies runs one body after another, so that a goroutine serves every spawn.
func (c scheduled) runBodies(yield func(struct{}) bool) {
	c.yield = yield
	defer func() { c.report(recover()) }()
	for {
		c.group.starting = 0
		c.body()
		c.body = nil
		c.timeline.Schedule(c.slot, engine.Never)
		if !yield(struct{}{}) {
			return
		}
	}
}

// report makes a finding of what the core's code has panicked with.
func (c scheduled) report(panicked any) {
	switch r := panicked.(type) {
	case nil, halted:
	case check.Problem:
		c.group.fail(c.Core, r)
	default:
		c.group.fail(c.Core, check.Problem{Kind: finding.Crash, Message: fmt.Sprintf("%v panicked: %v", c.Core, r)})
	}
}

// Panicked is for a coroutine of the core's own goroutine to call with what it has recovered. It does not return.
func Panicked(c *Core, recovered any) {
	scheduled{c}.report(recovered)
	panic(halted{})
}

// suspend returns to the timeline until it resumes the core.
func (c *Core) suspend() {
	if c.halting {
		panic(halted{}) // a deferred call of the program's, made while it unwinds
	}
	if !c.yield(struct{}{}) {
		c.stoppedAt = c.machine.Config.Source.Here(c)
		panic(halted{})
	}
	if c.failing {
		panic(killed{})
	}
}

func (c scheduled) halt() {
	c.halting = true
	if c.stop != nil {
		c.stop()
	}
}

// Exit ends the run from the MPE, as if its main had returned.
func (c *Core) Exit() {
	c.Sync()
	c.machine.over = true
	c.timeline.Pause()
	c.suspend()
}

// Interrupt ends the run at once, from any core. The others may never give way, so none runs again.
func (c *Core) Interrupt() {
	c.machine.interrupted.Store(true)
	c.timeline.Pause()
	c.suspend()
}

// Fail records a finding and stops the machine, as a trap does on the chip. It does not return.
func (c *Core) Fail(p check.Problem) {
	c.Sync()
	c.group.fail(c, p)
	c.suspend()
}

func (g *Group) fail(c *Core, p check.Problem) {
	c.Check.Report(p)
	g.failed = true
	g.timeline.Schedule(c.slot, g.timeline.Now())
	g.timeline.Pause()
}

package cg

import (
	"github.com/swrun/swrun/internal/model/check"
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/sim/finding"
)

// mostAhead is how long a core computes before it lets the others catch up, so
// that one which spins on a cached word cannot starve the core that will set it.
const mostAhead = 100_000 * engine.Time(1000)

// request is an entry of a core's log: compute this long, then go to memory.
type request struct {
	after    engine.Time
	service  int32 // how long it holds the controller
	latency  int32 // from the start of its service until the core goes on
	counters *Counters
}

// A request with one of these services stands for the next of the core's logged DMAs, or of its deferred steps.
const byDMA, byDeferredStep = -1, -2

// newLog starts each core's log on a cache line of the host that the others do
// not. They are applied side by side, and would otherwise share one of its sets.
func newLog(depth, place int) []request {
	const perLine = 4
	return make([]request, place*perLine+depth)[place*perLine:][:0]
}

// Request stalls the core on its group's controller. It is what a miss comes
// to, and like a miss it is only logged.
func (c *Core) Request(service, latency engine.Time) {
	if c.IsMPE() && !c.machine.launch.open && len(c.log) == 0 {
		// The MPE has the controller to itself, so there is nothing to wait in order for.
		asked := c.now + c.ahead
		stall := c.controller.Serve(asked, service) + latency - asked
		c.Usage.Memory += stall
		c.Counters.Memory += stall
		c.ahead += stall
		return
	}
	c.log = append(c.log, request{c.ahead, int32(service), int32(latency), c.Counters})
	c.ahead = 0
	if len(c.log) == cap(c.log) {
		c.Sync()
	}
}

// Compute spends cycles on arithmetic.
func (c *Core) Compute(cycles float64, flops int64) {
	t := c.Clock.Cycles(cycles)
	c.bookWork(t, flops)
	c.advance(t)
}

func (c *Core) bookWork(t engine.Time, flops int64) {
	c.Usage.Compute += t
	c.Usage.Flops += flops
	c.Counters.Compute += t
	c.Counters.Flops += flops
}

// Work is Compute for a time that is already known. It is small enough to be
// inlined, but never gives way to other cores: a Compute must follow before long.
func (c *Core) Work(t engine.Time, flops int64) {
	c.bookWork(t, flops)
	c.ahead += t
}

// Idle lets time pass, as a sleep does.
func (c *Core) Idle(t engine.Time) { c.spend(&c.Usage.Waiting, min(t, engine.Never)) }

func (c *Core) spend(cause *engine.Time, t engine.Time) {
	c.book(cause, t)
	c.advance(t)
}

func (c *Core) advance(t engine.Time) {
	c.ahead += t
	if c.ahead > mostAhead+c.leeway {
		c.Sync()
	}
}

// Sync stops running ahead: it returns when the log has been applied and the
// core's own time is the timeline's. Whatever depends on time or on other
// cores of the group must come straight after it.
func (c *Core) Sync() {
	if c.inStep { // a full log is no reason to wait there
		return
	}
	c.endQueue()
	if c.now+c.ahead > engine.Never/2 {
		c.ahead = 0
		c.Fail(check.Problem{Kind: finding.Crash, Message: "the run has passed the limit of 10 simulated hours"})
	}
	if len(c.log) > 0 {
		c.timeline.Schedule(c.slot, c.now+c.log[0].after)
	} else {
		c.now, c.ahead = c.now+c.ahead, 0
		c.timeline.Schedule(c.slot, c.now)
		if c.alone || c.timeline.Take(c.slot) && !c.machine.interrupted.Load() {
			return
		}
	}
	c.suspend()
}

// actor is a Core as its timeline sees it.
type actor Core

// Step applies one request of the log or, when none is left, resumes the core.
func (c *actor) Step(now engine.Time) {
	if c.applied == len(c.log) {
		c.settleMark()
		c.now, c.ahead, c.log, c.applied = now, 0, c.log[:0], 0
		switch {
		case c.step == nil || (scheduled{(*Core)(c)}).takeSteps():
			scheduled{(*Core)(c)}.resume()
		case len(c.log) > 0:
			c.timeline.Schedule(c.slot, now+c.log[0].after)
		default:
			c.timeline.Schedule(c.slot, now+c.ahead)
		}
		return
	}
	r := &c.log[c.applied]
	switch {
	case r.service >= 0:
		done := c.controller.Serve(now, engine.Time(r.service)) + engine.Time(r.latency)
		c.Usage.Memory += done - now
		r.counters.Memory += done - now
		c.timeline.Schedule(c.slot, c.goOn(r, done))
	case r.service == byDMA:
		c.beginDMA(now)
	default:
		c.takeDeferred(now)
	}
}

// goOn ends a request, and returns when the next is made or the core has caught up.
func (c *actor) goOn(r *request, done engine.Time) engine.Time {
	r.after = done // for a mark
	c.applied++
	if c.applied < len(c.log) {
		return done + c.log[c.applied].after
	}
	return done + c.ahead
}

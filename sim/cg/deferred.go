package cg

import (
	"fmt"

	"github.com/swrun/swrun/internal/model/engine"
)

// deferredStep is a step of a runtime that must happen in time order, but whose outcome the
// core need not know. It is taken when the log is applied, which spares a switch of goroutine.
type deferredStep struct {
	do func(now engine.Time) // nil for a sleep

	signal *Signal
	reason fmt.Stringer
	ready  func() bool
}

// deferredSteps is those of a core's log that have yet to be taken.
type deferredSteps struct {
	todo  []deferredStep
	taken int
	since engine.Time // when the present sleep or DMA began
}

// Later calls do at the core's present time, as if after Present, and by the end
// of the next Sync. Do may notify signals, but must neither charge nor wait.
func (c *Core) Later(do func(now engine.Time)) {
	if !c.mayDefer() || len(c.log) == 0 && c.ahead == 0 {
		do(c.Present())
		return
	}
	c.todo = append(c.todo, deferredStep{do: do})
	c.Request(byDeferredStep, 0)
}

// AwaitLater is Present and Await, but the wait is over only by the end of the next Sync.
func (c *Core) AwaitLater(s *Signal, reason fmt.Stringer, ready func() bool) {
	if !c.mayDefer() {
		c.Present()
		c.Await(s, reason, ready)
		return
	}
	c.locate()
	c.todo = append(c.todo, deferredStep{signal: s, reason: reason, ready: ready})
	c.Request(byDeferredStep, 0)
}

func (c *Core) mayDefer() bool {
	return !c.IsMPE() && !c.Threads.Shared() && !c.machine.apart && !c.machine.together
}

func (c *actor) takeDeferred(now engine.Time) {
	c.settleMark()
	for {
		e, r := &c.todo[c.taken], &c.log[c.applied]
		if e.do != nil {
			e.do(now)
		} else if !c.sleepFor(e, r, now) {
			return
		}
		c.taken++
		if c.taken == len(c.todo) {
			c.todo, c.taken = c.todo[:0], 0
		}
		// Steps with no time between them are taken together.
		next := c.goOn(r, now)
		if next > now || len(c.todo) == 0 || c.log[c.applied].service != byDeferredStep {
			c.timeline.Schedule(c.slot, next)
			return
		}
	}
}

// sleepFor reports whether the step's wait is over. If not, the signal will have it tried again.
func (c *actor) sleepFor(e *deferredStep, r *request, now engine.Time) (over bool) {
	if c.waitingFor != nil {
		c.waitingFor = nil
		(*Core)(c).Announce(Event{Kind: Wakes, At: now})
		c.Usage.Waiting += now - c.since
		r.counters.Waiting += now - c.since
	}
	if e.ready() {
		return true
	}
	c.since = now
	e.signal.addSleeper((*Core)(c), e.ready)
	(*Core)(c).fallAsleep(e.reason, now)
	return false
}

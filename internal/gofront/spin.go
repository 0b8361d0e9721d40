package gofront

import (
	"fmt"
	"runtime"

	"github.com/swrun/swrun/internal/gofront/gocost"
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/model/spin"
	"github.com/swrun/swrun/sim/cg"
)

// spinState is a run of reads, in loops that only another core can end. The source
// shows which loops those are, and whether one could have been left and entered again.
type spinState struct {
	trips spin.Trips
	spent engine.Time // by the end of the last
	// One Get of this round, and the word that it read.
	get  *Price
	word memory.Addr
	// reenters says that the wait may have been left, and stayed that a call of this round shows that it was not.
	reenters, stayed bool
}

// spent grows with all that a core does but wait for memory, as a read does.
func (c *Core) spent() engine.Time {
	return c.sim.Usage.Compute + c.sim.Usage.Transfer + c.sim.Usage.Waiting
}

// continueSpin follows a call in such a loop, which has itself computed for that many cycles.
func (c *Core) continueSpin(cycles float64) {
	if c.spent() != c.spin.spent+c.sim.Clock.Cycles(cycles) {
		c.spin = spinState{}
	}
	c.spin.spent = c.spent()
}

// countTrip is continueSpin for a call that could have ended the loop. Doing completes "CPE 3 ...", with the name.
func (c *Core) countTrip(cycles float64, doing, name string) {
	c.continueSpin(cycles)
	c.spin.trips++
	if c.spin.trips == spin.Limit {
		c.spin.reenters = c.mayReenter()
	}
	if c.spin.trips.EndsRound() {
		if c.spin.reenters && !c.spin.stayed {
			c.spin.trips, c.spin.reenters = 0, false
		}
		c.spin.stayed = false
	}
	if state := c.spin; state.trips.Waits() && state.trips.EndsRound() {
		c.sim.Spins(cg.Reason(fmt.Sprintf(doing, name)), state.trips.FirstRound())
		c.spin = state // other threads may have had the core
		c.spin.spent = c.spent()
	}
}

// mayReenter reports whether a loop on the stack could explain the trips, by entering the wait again and again.
func (c *Core) mayReenter() bool {
	var stack [64]uintptr
	frames := runtime.CallersFrames(stack[:runtime.Callers(2, stack[:])])
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if c.process.program.Reenters(frame.File, frame.Line) {
			return true
		}
	}
	return false
}

// poll is countTrip for a Get. One that moves on to another word has left its loop in between.
func (c *Core) poll(get *Price, word memory.Addr, name string) {
	if c.spin.get == get && c.spin.word != word {
		c.spin = spinState{}
	}
	c.countTrip(get.Once.Cycles, "polls %q, which nothing changes", name)
	if c.spin.get == nil || c.spin.trips.EndsRound() {
		c.spin.get, c.spin.word = get, word
	}
}

// Loads follows the Access of a Get, with the value that it has read.
func (c *Core) Loads(get *Price, value float64) {
	if w := &get.wait; w.Stays || w.StaysAt != nil && w.StaysAt(value) {
		c.spin.stayed = true
	}
}

// Flushed is for a runtime to call after the kernel's own flush, which may be all that the body of a wait does.
func (c *Core) Flushed(site memory.Site) {
	if c.spin.trips > 0 && c.waitAt(site).Stays {
		c.spin.stayed = true
	}
}

// Tried is for a runtime to call after an attempt on a lock or a word, so that trying for ever is a deadlock.
func (c *Core) Tried(site memory.Site, name string, succeeded bool) {
	if succeeded || !c.waitAt(site).Waits {
		c.spin = spinState{}
		return
	}
	c.countTrip(0, "keeps trying for %q, which nobody frees", name)
	c.spin.stayed = c.spin.stayed || c.waitAt(site).Stays
}

func (c *Core) waitAt(site memory.Site) gocost.Wait {
	wait, known := c.prices.waits[site]
	if !known {
		frame := frameAt(uintptr(site))
		wait = c.process.program.Wait(frame.File, frame.Line)
		if c.prices.waits == nil {
			c.prices.waits = map[memory.Site]gocost.Wait{}
		}
		c.prices.waits[site] = wait
	}
	return wait
}

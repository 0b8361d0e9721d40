package mem

import (
	"fmt"

	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/sim/cg"
)

// looksPerRound is far more than a kernel checks a flag that is already set, with nothing else in between.
const looksPerRound = 1 << 14

// spin is a run of looks, in loops that only another core can end.
type spin struct {
	looks, rounds int
	spent         engine.Time // by the end of the last
	// The first Get of this round, and where it looked.
	get  *price
	word memory.Addr
}

// spent grows with all that a core does but wait for memory, as a look does.
func (c *Core) spent() engine.Time {
	return c.sim.Usage.Compute + c.sim.Usage.Transfer + c.sim.Usage.Waiting
}

// stayInSpin follows a call in such a loop, which has itself computed for that many cycles.
func (c *Core) stayInSpin(cycles float64) {
	if c.spent() != c.spin.spent+c.sim.Clock.Cycles(cycles) {
		c.spin = spin{}
	}
	c.spin.spent = c.spent()
}

// look is stayInSpin for a call that could have ended the loop. Doing completes "CPE 3 ...", with the name.
func (c *Core) look(cycles float64, doing, name string) {
	c.stayInSpin(cycles)
	c.spin.looks++
	if c.spin.looks == looksPerRound {
		c.sim.Spins(cg.Reason(fmt.Sprintf(doing, name)), c.spin.rounds == 0)
		c.spin = spin{rounds: c.spin.rounds + 1, spent: c.spent()}
	}
}

// poll is look for a Get. One that moves on to another word has left its loop in between.
func (c *Core) poll(get *price, word memory.Addr, name string) {
	if c.spin.get == get && c.spin.word != word {
		c.spin = spin{}
	}
	c.look(get.cycles, "polls %q, which nothing changes", name)
	if c.spin.get == nil {
		c.spin.get, c.spin.word = get, word
	}
}

// Tried is for a runtime to call after an attempt on a lock or a word, so that trying for ever is a deadlock.
func (c *Core) Tried(site memory.Site, name string, succeeded bool) {
	if succeeded || !c.waitsAt(site) {
		c.spin = spin{}
		return
	}
	c.look(0, "keeps trying for %q, which nobody frees", name)
}

func (c *Core) waitsAt(site memory.Site) bool {
	waits, known := c.prices.waits[site]
	if !known {
		frame := frameAt(uintptr(site))
		waits = c.process.program.Waits(frame.File, frame.Line)
		if c.prices.waits == nil {
			c.prices.waits = map[memory.Site]bool{}
		}
		c.prices.waits[site] = waits
	}
	return waits
}

package peers

import (
	"slices"

	"github.com/sarchlab/akita/v4/sim"
)

// akitaCore is a core and its one event, which it schedules again and again.
// Akita's times are floats; here they count picoseconds, and the core's number
// rides in the fraction to order ties.
type akitaCore struct {
	engine  sim.Engine
	free    *int64 // of the group's memory
	dice    dice
	tie     float64
	arrival int64
	left    int
}

func (c *akitaCore) Time() sim.VTimeInSec { return sim.VTimeInSec(float64(c.arrival) + c.tie) }
func (c *akitaCore) Handler() sim.Handler { return c }
func (c *akitaCore) IsSecondary() bool    { return false }

func (c *akitaCore) Handle(sim.Event) error {
	*c.free = max(c.arrival, *c.free) + service
	c.left--
	if c.left > 0 {
		c.arrival = *c.free + c.dice.roll()
		c.engine.Schedule(c)
	}
	return nil
}

// OnAkita runs the job on Akita's serial engine, and returns when it ended.
func OnAkita(accesses int) (int64, error) {
	engine := sim.NewSerialEngine()
	var free [groups]int64
	for id := range groups * coresPerGroup {
		c := &akitaCore{
			engine: engine, free: &free[id/coresPerGroup], dice: newDice(id), tie: float64(id) / 512, left: accesses,
		}
		c.arrival = c.dice.roll()
		engine.Schedule(c)
	}
	err := engine.Run()
	return slices.Max(free[:]), err
}

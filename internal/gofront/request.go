package gofront

import (
	"reflect"

	"github.com/swrun/swrun/internal/model/reuse"
)

// Answer is what a kernel learns from a request.
type Answer [2]int

// request is a call of a runtime's that needs the model. It has one of the two functions.
type request struct {
	do  func()
	ask func() Answer
}

func (r request) make() Answer {
	if r.ask != nil {
		return r.ask()
	}
	r.do()
	return Answer{}
}

// key tells requests apart by their code.
func (r request) key() reuse.Key {
	return reuse.Key(reflect.ValueOf(r.do).Pointer() | reflect.ValueOf(r.ask).Pointer())
}

// Traced reports whether the kernel is being traced. If not, a request that begins by charging can be made directly.
func (c *Core) Traced() bool { return c.trace != nil }

// Ask lets a kernel be reused though it has the model run a request. In a launch that is followed, that is
// put off, and runs only if the model has to catch up. So the kernel may learn nothing from it but its answer,
// and it may depend only on the model, on what the key names, and on what earlier requests of the launch have done.
// It must not call Core.SyncMachine while the groups run apart: see AskAll.
func (c *Core) Ask(key uint64, ask func() Answer) Answer { return c.ask(key, request{ask: ask}) }

func (c *Core) ask(key uint64, r request) Answer {
	if c.trace == nil {
		if c.sim.Locate != nil && c.view.Root != nil && !c.untimed && c.bookedTo == nil {
			c.lookUp() // as a trace must, since the profile lists stacks in the order of their discovery
		}
		return r.make()
	}
	booked := c.lookUp()
	op := c.begin(requestOp, 0, 3)
	op[1], op[2] = uint64(booked.number), uint64(r.key().Then(reuse.Key(key)))
	return c.trace.take(c, op, r)
}

// Do is Ask for a request with no answer.
func (c *Core) Do(key uint64, do func()) { c.ask(key, request{do: do}) }

// Change is Do for a request that changes something which the kernel sees too, such as its stack. If the
// request is put off, ahead makes that change. It must be undone before the model catches up.
func (c *Core) Change(key uint64, do, ahead func()) {
	c.Do(key, do)
	if _, follows := c.trace.(*follower); follows {
		ahead()
	}
}

// AskAll is Ask for a request that other groups can see. It ends the trace if there are any.
func (c *Core) AskAll(key uint64, ask func() Answer) Answer {
	if len(c.process.Machine.Groups) > 1 {
		c.endTrace()
	}
	return c.Ask(key, ask)
}

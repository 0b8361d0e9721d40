package cg

import (
	"github.com/swrun/swrun/internal/model/audit"
	"github.com/swrun/swrun/internal/model/engine"
)

// Counters is the part of a core's Usage that one piece of the program is to blame for.
// The cores of one group may share a counters.
type Counters struct {
	Usage
	// The front end counts how often a loop was entered, and its trips.
	Loops, Trips int64
	// Audit is nil until an audit has something to note.
	Audit *audit.Stats
}

// Observer watches a machine, and changes nothing in it. It is told each group's
// events in time order, but those of different groups from different host threads.
type Observer interface {
	Observe(*Core, Event)
}

// Event is something that a core did.
type Event struct {
	Kind EventKind
	At   engine.Time
	// Name is the part that the MPE begins, or what a core sleeps for.
	Name string
	// Of a DMA.
	Issued engine.Time
	Bytes  int64 // of a message too
	// Of a message: the other rank, and its number among the sender's.
	Peer   int
	Serial int64
}

// EventKind tells events apart.
type EventKind uint8

// The kinds of event.
const (
	Begins EventKind = iota // a kernel, or on the MPE a serial part too
	Ends
	Sleeps
	Wakes
	Got // one of its DMAs is complete
	Put
	Sent // a message to another rank
	Received
)

// Announce tells the machine's observers of an event.
func (c *Core) Announce(e Event) {
	for _, o := range c.machine.Observers {
		o.Observe(c, e)
	}
}

// locate brings the core's Counters up to date in a call that is not metered.
func (c *Core) locate() {
	if c.Locate != nil {
		c.Locate()
	}
}

// book counts time that was not spent computing. Cause is a field of c.Usage.
func (c *Core) book(cause *engine.Time, t engine.Time) {
	c.locate()
	*cause += t
	switch cause {
	case &c.Usage.Memory:
		c.Counters.Memory += t
	case &c.Usage.Transfer:
		c.Counters.Transfer += t
	default:
		c.Counters.Waiting += t
	}
}

package cg

import (
	"github.com/swrun/swrun/internal/model/engine"
)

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

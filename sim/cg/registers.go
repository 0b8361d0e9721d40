package cg

import (
	"slices"

	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/race"
)

// Bus is the row's or the column's network for register communication.
type Bus uint8

// The buses.
const (
	RowBus Bus = iota
	ColumnBus
)

// Register is what one message carries.
type Register [32]byte

// Buses is a CPE's end of both.
type Buses struct {
	core    *Core
	inboxes [2]inbox // by Bus
}

// inbox is a CPE's queue on one bus. Its messages do not say who sent them.
type inbox struct {
	messages []message
	changed  Signal
}

type message struct {
	value   Register
	sender  *Core
	arrives engine.Time
	sent    race.Stamp
}

func (in *inbox) from(sender *Core) (n int) {
	for i := range in.messages {
		if in.messages[i].sender == sender {
			n++
		}
	}
	return n
}

// Send queues a register at each of a set of CPEs, waiting wherever there is no room.
func (b *Buses) Send(bus Bus, cpes uint64, value Register) {
	c := b.core
	sent := c.Check.Release()
	for _, to := range c.group.members(cpes) {
		in := &to.Buses.inboxes[bus]
		c.await(&in.changed, Reason("waits to send a register to a CPE whose queue is full"), &c.Usage.Transfer,
			func() bool { return in.from(c) < c.machine.Config.Chip.Bus.Depth })
		in.messages = append(in.messages, message{value, c, c.now + c.machine.costs.bus, sent})
		in.changed.Notify(c.now)
	}
}

// Receive waits for the next register on a bus.
func (b *Buses) Receive(bus Bus) Register {
	c := b.core
	in := &b.inboxes[bus]
	reason := [...]Reason{"waits for a register from its row", "waits for a register from its column"}[bus]
	c.await(&in.changed, reason, &c.Usage.Transfer, func() bool { return len(in.messages) > 0 })
	first := in.messages[0]
	in.messages = slices.Delete(in.messages, 0, 1)
	in.changed.Notify(c.now)
	c.spend(&c.Usage.Transfer, max(0, first.arrives-c.now))
	c.Check.Acquire(first.sent)
	return first.value
}

// Arrived counts the registers that the CPE could receive from a bus without waiting.
func (b *Buses) Arrived(bus Bus) (n int) {
	now := b.core.Now()
	for _, m := range b.inboxes[bus].messages {
		if m.arrives <= now {
			n++
		}
	}
	return n
}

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

// inbox is a CPE's queue on one bus. Its messages do not say who sent them.
type inbox struct {
	letters []letter
	changed Signal
}

type letter struct {
	value   Register
	sender  *Core
	arrives engine.Time
	sent    race.Stamp
}

func (in *inbox) from(sender *Core) (n int) {
	for i := range in.letters {
		if in.letters[i].sender == sender {
			n++
		}
	}
	return n
}

// Send queues a register at each of a set of CPEs, waiting wherever there is no room.
func (c *Core) Send(bus Bus, cpes uint64, value Register) {
	sent := c.order.Release()
	for _, to := range c.group.members(cpes) {
		in := &to.inboxes[bus]
		c.await(&in.changed, Reason("waits to send a register to a CPE whose queue is full"), &c.Usage.Transfer,
			func() bool { return in.from(c) < c.machine.Config.Chip.Bus.Depth })
		in.letters = append(in.letters, letter{value, c, c.now + c.machine.costs.bus, sent})
		in.changed.Notify(c.now)
	}
}

// Receive waits for the next register on a bus.
func (c *Core) Receive(bus Bus) Register {
	in := &c.inboxes[bus]
	reason := [...]Reason{"waits for a register from its row", "waits for a register from its column"}[bus]
	c.await(&in.changed, reason, &c.Usage.Transfer, func() bool { return len(in.letters) > 0 })
	first := in.letters[0]
	in.letters = slices.Delete(in.letters, 0, 1)
	in.changed.Notify(c.now)
	c.spend(&c.Usage.Transfer, max(0, first.arrives-c.now))
	c.order.Acquire(first.sent)
	return first.value
}

// Arrived counts the registers that the CPE could receive from a bus without waiting.
func (c *Core) Arrived(bus Bus) (n int) {
	now := c.Now()
	for _, l := range c.inboxes[bus].letters {
		if l.arrives <= now {
			n++
		}
	}
	return n
}

package athread

import (
	"github.com/swrun/swrun/internal/gofront"
	"github.com/swrun/swrun/internal/offload/cores"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/sim/chip"
)

// Every CPE in scope makes these calls, with the same sizes and LDM addresses.
// Those with no scope need all 64.

// Block is the scope's shape.
func (s Scope) Block() Block {
	return [...]Block{Array: {chip.Rows, chip.Columns}, Row: {1, chip.Columns}, Column: {chip.Rows, 1}}[s]
}

// root is the CPE at a place in the caller's scope.
func (c *CPE) root(s Scope, place int) int {
	return [...]int{Array: place, Row: c.Row()*chip.Columns + place, Column: place*chip.Columns + c.Column()}[s]
}

// GetTogether gives every CPE what the first in its scope names in main memory.
func (c *CPE) GetTogether(scope Scope, ldm, main mem.Span) {
	meter := gofront.Of(c)
	defer meter.Pin(meter.Pin(gofront.Caller(c)))
	c.SyncBlock(scope.Block())
	if c.ID() == c.root(scope, 0) {
		c.IBroadcast(scope, ldm, main, c.resultReply())
	}
	c.state().AwaitResults(1)
	if scope != Array {
		c.SyncBlock(scope.Block())
	}
}

// BroadcastTogether gives every CPE the src of the one at that place in its scope.
func (c *CPE) BroadcastTogether(scope Scope, dst, src mem.Span, root int) {
	meter := gofront.Of(c)
	defer meter.Pin(meter.Pin(gofront.Caller(c)))
	c.SyncBlock(scope.Block())
	if c.ID() == c.root(scope, root) {
		c.RMABroadcast(scope, dst, src, c.sentReply(), c.resultReply())
		c.state().AwaitSent(1)
	}
	c.state().AwaitResults(1)
	c.SyncBlock(scope.Block())
}

// AllToAll makes the j-th of the 64 pieces of src on CPE i the i-th of dst on CPE j.
func (c *CPE) AllToAll(dst, src mem.Span) {
	meter := gofront.Of(c)
	defer meter.Pin(meter.Pin(gofront.Caller(c)))
	unit := src.Size / chip.CPEs
	c.SyncArray()
	for turn := range chip.CPEs {
		peer := c.ID() ^ turn
		to, from := cores.Part(dst, int64(c.ID())*unit, unit), cores.Part(src, int64(peer)*unit, unit)
		c.RMAPut(peer, to, from, c.sentReply(), c.resultReply())
	}
	c.state().AwaitSent(chip.CPEs)
	c.state().AwaitResults(chip.CPEs)
}

func (c *CPE) sentReply() Reply { return Reply(c.state().Scratch().Sent) }

func (c *CPE) resultReply() Reply { return Reply(c.state().Scratch().Result) }

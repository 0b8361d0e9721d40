package athread

import (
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
	defer c.Pin(c.Pin(c.Caller()))
	c.SyncBlock(scope.Block())
	if c.ID() == c.root(scope, 0) {
		c.IBroadcast(scope, ldm, main, c.mpe.scratch.result)
	}
	c.received(1)
	if scope != Array {
		c.SyncBlock(scope.Block())
	}
}

// BroadcastTogether gives every CPE the src of the one at that place in its scope.
func (c *CPE) BroadcastTogether(scope Scope, dst, src mem.Span, root int) {
	defer c.Pin(c.Pin(c.Caller()))
	c.SyncBlock(scope.Block())
	if c.ID() == c.root(scope, root) {
		c.RMABroadcast(scope, dst, src, c.mpe.scratch.sent, c.mpe.scratch.result)
		c.sent(1)
	}
	c.received(1)
	c.SyncBlock(scope.Block())
}

// AllReduce has combine merge the data of all CPEs into each one's own, by
// recursive doubling. Pieces as large as scratch travel through it.
func (c *CPE) AllReduce(data, scratch mem.Span, combine func(into, from []byte)) {
	defer c.Pin(c.Pin(c.Caller()))
	for distance := 1; distance < chip.CPEs; distance *= 2 {
		c.exchange(c.ID()^distance, data, scratch, combine)
	}
}

// AllToAll makes the j-th of the 64 pieces of src on CPE i the i-th of dst on CPE j.
func (c *CPE) AllToAll(dst, src mem.Span) {
	defer c.Pin(c.Pin(c.Caller()))
	unit := src.Size / chip.CPEs
	c.SyncArray()
	for turn := range chip.CPEs {
		peer := c.ID() ^ turn
		c.RMAPut(peer, part(dst, int64(c.ID())*unit, unit), part(src, int64(peer)*unit, unit), c.mpe.scratch.sent, c.mpe.scratch.result)
	}
	c.sent(chip.CPEs)
	c.received(chip.CPEs)
}

// AllToAllInPlace is AllToAll within one array, through scratch.
func (c *CPE) AllToAllInPlace(data, scratch mem.Span) {
	defer c.Pin(c.Pin(c.Caller()))
	unit := data.Size / chip.CPEs
	for turn := 1; turn < chip.CPEs; turn++ {
		peer := c.ID() ^ turn
		c.exchange(peer, part(data, int64(peer)*unit, unit), scratch, func(into, from []byte) {
			copy(into, from)
			c.Overhead(len(from) / slotBytes)
		})
	}
}

// exchange sends data to a peer that does the same, and takes in what that one sent.
func (c *CPE) exchange(peer int, data, scratch mem.Span, take func(into, from []byte)) {
	for done := int64(0); done < data.Size; done += scratch.Size {
		size := min(scratch.Size, data.Size-done)
		own, theirs := part(data, done, size), part(scratch, 0, size)
		c.SyncPair(peer)
		c.RMAPut(peer, theirs, own, c.mpe.scratch.sent, c.mpe.scratch.result)
		c.sent(1)
		c.received(1)
		take(c.Peek(own), c.Peek(theirs))
	}
}

func part(s mem.Span, from, size int64) mem.Span {
	s.Offset, s.Size = s.Offset+from, size
	return s
}

func (c *CPE) sent(n int) {
	c.counts.sent += n
	c.Wait(c.mpe.scratch.sent, c.counts.sent)
}

func (c *CPE) received(n int) {
	c.counts.result += n
	c.Wait(c.mpe.scratch.result, c.counts.result)
}

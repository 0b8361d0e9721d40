package gofront

import (
	"math"

	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/model/reuse"
	"github.com/swrun/swrun/sim/cg"
)

// While a kernel may be reused, all that it has the model do is written as operations, which are
// lists of words. Whatever else reaches the model goes through Core.Sim, and that ends the trace.

// tracer is given a core's operations in place of the model.
type tracer interface {
	// take has the operation carried out, now or later. Only a requestOp has a request and an answer.
	take(c *Core, op []uint64, r request) Answer
	// stop brings the model up to date, and takes the tracer from the core.
	stop(c *Core)
}

type opKind uint8

// The comment on each kind lists its words after the first.
const (
	loopOp    opKind = iota // counters, trips, and two for each stream
	countOp                 // counters
	loadOp                  // counters, address, size
	storeOp                 // the same
	touchOp                 // address, size, whether it writes
	computeOp               // cycles
	tripOp                  // a TripMark
	requestOp               // counters, key
	endOp
)

// An operation's first word holds, from the lowest bit up, its kind, whether
// the thread knows its own number, its length and the index of its price.
const (
	personalBit             = 1 << 7
	lengthShift, priceShift = 8, 24
	firstWords              = 1 << 62
	// mostStreams keeps a length within its bits.
	mostStreams = 1 << 12
)

// A stream's first word holds its address, these flags and its element. The second has its stride and size.
const (
	writeBit = 1 << (48 + iota)
	updatesBit
	heldBit
	elementShift = 56
)

func kindOf(op []uint64) opKind { return opKind(op[0] % personalBit) }
func lengthOf(first uint64) int { return int(uint16(first >> lengthShift)) }

func traceSites() reuse.Sites { return reuse.Sites{Start: firstWords, Bytes: firstWords} }

func flag(set bool, bit uint64) uint64 {
	if set {
		return bit
	}
	return 0
}

// begin starts an operation of that many words, whose first it fills in.
func (c *Core) begin(kind opKind, price, words int) []uint64 {
	if words > len(c.op) {
		c.op = make([]uint64, 2*words)
	}
	c.op[0] = firstWords | uint64(price)<<priceShift | uint64(words)<<lengthShift |
		flag(*c.sim.Check.Personal(), personalBit) | uint64(kind)
	return c.op[:words]
}

// send makes an operation that is no request.
func (c *Core) send(kind opKind, price int, words ...uint64) {
	op := c.begin(kind, price, 1+len(words))
	for i, word := range words {
		op[1+i] = word
	}
	c.trace.take(c, op, request{})
}

// mayTrace reports whether an access can be an operation: nothing but the core's own time depends on it.
func (c *Core) mayTrace(addr memory.Addr) bool { return addr < c.traceable }

// sendLoop makes the open loop an operation, or else ends the trace. It reports whether it did the first.
func (c *Core) sendLoop(p *Price, counters int) bool {
	streams := c.loop.streams
	op := c.begin(loopOp, p.index, 3+2*len(streams))
	op[1], op[2] = uint64(counters), uint64(c.loop.trips)
	var sizes int64
	var highest memory.Addr
	for i := range streams {
		s := &streams[i]
		sizes, highest = sizes|s.Stride|s.Size, max(highest, s.Addr)
		op[3+2*i] = uint64(s.Addr) | flag(s.Write, writeBit) | flag(s.Updates, updatesBit) | flag(s.Held, heldBit) |
			uint64(s.Element)<<elementShift
		op[4+2*i] = uint64(s.Stride)<<32 | uint64(s.Size)
	}
	if uint64(sizes) > math.MaxUint32 || !c.mayTrace(highest) || len(streams) > mostStreams {
		c.endTrace()
		return false
	}
	c.trace.take(c, op, request{})
	return true
}

func (c *Core) streamsOf(p *Price, words []uint64) []memory.Stream {
	streams := c.decoded[:0]
	for ; len(words) > 0; words = words[2:] {
		first, second := words[0], words[1]
		streams = append(streams, memory.Stream{
			Addr: memory.Addr(first % writeBit), Stride: int64(second >> 32), Size: int64(uint32(second)), Site: p.site,
			Write: first&writeBit != 0, Updates: first&updatesBit != 0, Held: first&heldBit != 0,
			Element: uint8(first >> elementShift),
		})
	}
	c.decoded = streams
	return streams
}

// countersOf is what an operation is booked to, or nil if it leaves that as it is.
func (c *Core) countersOf(op []uint64) *cg.Counters {
	if kind := kindOf(op); kind <= storeOp {
		return c.prices.stacks.counters[op[1]]
	}
	return nil
}

// perform has the model carry out an operation.
func (c *Core) perform(op []uint64, r request) Answer {
	*c.sim.Check.Personal() = op[0]&personalBit != 0
	if counters := c.countersOf(op); counters != nil {
		c.sim.Counters = counters
	}
	price := func() *Price { return c.prices.byIndex[uint32(op[0]>>priceShift)] }
	switch kind := kindOf(op); kind {
	case loopOp:
		c.chargeLoop(price(), int(op[2]), c.streamsOf(price(), op[3:]))
	case countOp:
		c.sim.Compute(price().Once.Cycles, price().Once.Flops)
	case loadOp, storeOp:
		c.chargeAccess(price(), memory.Addr(op[2]), int64(op[3]), kind == storeOp)
	case touchOp:
		c.sim.Check.Touch(price().site, memory.Range(memory.Addr(op[1]), int64(op[2])), op[3] != 0)
	case computeOp:
		c.sim.Compute(float64(op[1]), 0)
	case tripOp:
		c.markTrip(TripMark(op[1]))
	case requestOp:
		return r.make()
	}
	return Answer{}
}

// issue is for an operation whose tracer may have changed since it was made.
func (c *Core) issue(op []uint64, r request) Answer {
	if c.trace == nil {
		return c.perform(op, r)
	}
	return c.trace.take(c, op, r)
}

//go:noinline
func (c *Core) endTrace() {
	for c.trace != nil {
		c.trace.stop(c)
	}
}

// Compute charges that many cycles of a runtime's.
func (c *Core) Compute(cycles int) {
	if c.trace == nil {
		c.sim.Compute(float64(cycles), 0)
	} else {
		c.send(computeOp, 0, uint64(max(cycles, 0)))
	}
}

// TripMark is a point in a loop that threads share.
type TripMark uint8

// The marks, named after the calls of check.Core that they stand for.
const (
	FollowTrips TripMark = iota
	NextTrip
	EndTrips
)

// MarkTrip tells the checks of such a point.
func (c *Core) MarkTrip(mark TripMark) {
	if c.trace == nil {
		c.markTrip(mark)
	} else {
		c.send(tripOp, 0, uint64(mark))
	}
}

func (c *Core) markTrip(mark TripMark) {
	switch mark {
	case FollowTrips:
		c.sim.Check.FollowTrips()
	case NextTrip:
		c.sim.Check.NextTrip()
	default:
		c.sim.Check.EndTrips()
	}
}

package crts

import (
	"unsafe"

	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/internal/native/exec/process"
	"github.com/swrun/swrun/internal/offload/cores"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/sim/chip"
)

// The operations of a reduction.
const (
	opAdd = iota + 1
	opAnd
	opOr
	opXor
	opEqv
	opMin
	opMax
)

// element is a type that can be reduced: its size, and how an operation merges arrays of it.
type element struct {
	bytes  int64
	merger func(op uint64) func(into, from []byte)
}

func elements() []element {
	return []element{
		{4, integers[int32]}, {4, integers[uint32]}, {8, integers[int64]}, {8, integers[uint64]},
		{4, numbers[float32]}, {8, numbers[float64]},
		{32, integers[int32]}, {32, integers[uint32]}, {32, integers[int64]}, {32, integers[uint64]},
		{16, numbers[float32]}, {32, numbers[float64]},
		{64, integers[int32]}, {64, integers[uint32]}, {64, integers[int64]}, {64, integers[uint64]},
		{32, numbers[float32]}, {64, numbers[float64]},
	}
}

func numbers[T mem.Elem](op uint64) func(into, from []byte) {
	arithmetic, ok := map[uint64]athread.Op{opAdd: athread.Sum, opMin: athread.Min, opMax: athread.Max}[op]
	if !ok {
		return nil
	}
	return byLane(func(a, b T) T { return cores.Combine(arithmetic, a, b) })
}

func integers[T int32 | uint32 | int64 | uint64](op uint64) func(into, from []byte) {
	switch op {
	case opAnd:
		return byLane(func(a, b T) T { return a & b })
	case opOr:
		return byLane(func(a, b T) T { return a | b })
	case opXor:
		return byLane(func(a, b T) T { return a ^ b })
	case opEqv:
		return byLane(func(a, b T) T { return ^(a ^ b) })
	}
	return numbers[T](op)
}

func byLane[T mem.Elem](combine func(a, b T) T) func(into, from []byte) {
	return func(into, from []byte) {
		for at := 0; at < len(into); at += int(mem.SizeOf[T]()) {
			lane := (*T)(unsafe.Pointer(&into[at]))
			*lane = combine(*lane, *(*T)(unsafe.Pointer(&from[at])))
		}
	}
}

func reduce(c call, a *process.Args) uint64 {
	c.needRMA()
	src, dst, count, kind, op, scratch, scratchCount := a[0], a[1], int64(a[2]), a[3], a[4], a[5], int64(a[6])
	all := elements()
	if kind >= uint64(len(all)) || all[kind].merger(op) == nil {
		c.badTransfer("", "this reduction has operation %d on type %d, which does not exist", int64(op), int64(kind))
	}
	e, merge := all[kind], all[kind].merger(op)
	size := count * e.bytes
	data, through := c.buffer(dst, size), c.buffer(scratch, min(count, scratchCount)*e.bytes)
	if src != dst {
		c.copy(dst, src, size)
	}
	c.reduceAll(data, through, func(into, from []byte) {
		c.change(func() { merge(into, from) })
		c.cpe.Overhead(c.cpe.Sim().Runtime().MergeInstructions * len(into) / int(e.bytes))
	})
	return 0
}

func allToAll(c call, a *process.Args) uint64 {
	c.needRMA()
	src, dst, unit, scratch, scratchCount := a[0], a[1], int64(a[2]), a[3], int64(a[4])
	if scratch == 0 && src == dst {
		c.badTransfer("use another buffer, or the _inplace form", "this all-to-all has the same source and destination")
	}
	if data := c.buffer(dst, unit*chip.CPEs); scratch == 0 {
		c.cpe.AllToAll(data, c.buffer(src, data.Size))
	} else {
		c.allToAllInPlace(data, c.buffer(scratch, min(1, scratchCount)*unit))
	}
	return 0
}

// buffer is an argument of a collective, checked as a whole before any piece of it moves.
func (c call) buffer(addr uint64, size int64) mem.Span {
	span := c.fiber.Span(addr, size)
	c.cpe.Sim().Check.RequireBuffer(c.site, "a buffer of this collective", span)
	return span
}

// copy is a memmove, at its price.
func (c call) copy(to, from uint64, size int64) {
	to, from = c.fiber.OwnLDM(to), c.fiber.OwnLDM(from)
	c.change(func() { copy(process.Bytes(to, uint64(size)), process.Bytes(from, uint64(size))) })
	c.Meter.Copy(c.fiber.Core, c.site, to, from, size)
}

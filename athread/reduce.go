package athread

import (
	"unsafe"

	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/sim/chip"
)

// Op is how a reduction combines two values.
type Op uint8

// The operations.
const (
	Sum Op = iota
	Product
	Min
	Max
)

// Combine applies an operation.
func Combine[T mem.Elem](op Op, a, b T) T {
	switch op {
	case Product:
		return a * b
	case Min:
		return min(a, b)
	case Max:
		return max(a, b)
	}
	return a + b
}

const slotBytes = 8

// scratch is the static LDM of this package.
type scratch struct {
	blocking Reply
	// slots has one slot for each CPE of a row, one for each row, the CPE's own value and the result.
	slots                     mem.Span
	fromRow, fromColumn, sent Reply
	result                    Reply
}

const (
	rowSlots    = 0
	columnSlots = chip.Columns
	ownSlot     = chip.Columns + chip.Rows
	resultSlot  = ownSlot + 1
)

// counts is how far the scratch reply words have come, since they only count up.
type counts struct{ fromRow, fromColumn, sent, result int }

func (m *MPE) reserveScratch() {
	words := m.Static("reply words", 5*memory.WordBytes).Addr()
	word := func(i memory.Addr) Reply { return Reply{words + i*memory.WordBytes} }
	m.scratch = scratch{word(0), m.Static("reduction", (resultSlot+1)*slotBytes), word(1), word(2), word(3), word(4)}
}

// Reduce combines one value from each started CPE of the group, and gives all
// of them the result. The values travel by RMA along the rows, then down
// column 0, and are combined in the order of the CPEs' numbers.
func Reduce[T mem.Elem](c *CPE, op Op, value T) T {
	defer c.Pin(c.Pin(c.Caller()))
	s, n := &c.mpe.scratch, &c.counts
	rows := (c.Started() + chip.Columns - 1) / chip.Columns
	inRow := min(chip.Columns, c.Started()-c.Row()*chip.Columns)
	switch {
	case c.Column() != 0:
		sendValue(c, value, c.Row()*chip.Columns, rowSlots+c.Column(), s.fromRow)
	case c.Row() != 0:
		value = gather(c, op, value, rowSlots, inRow, s.fromRow, &n.fromRow)
		sendValue(c, value, 0, columnSlots+c.Row(), s.fromColumn)
	default:
		value = gather(c, op, value, rowSlots, inRow, s.fromRow, &n.fromRow)
		*slot[T](c, ownSlot) = gather(c, op, value, columnSlots, rows, s.fromColumn, &n.fromColumn)
		c.RMABroadcast(Array, c.slotSpan(resultSlot), c.slotSpan(ownSlot), s.sent, s.result)
	}
	c.sent(1)
	c.received(1)
	return *slot[T](c, resultSlot)
}

func sendValue[T mem.Elem](c *CPE, value T, to, toSlot int, reply Reply) {
	*slot[T](c, ownSlot) = value
	c.RMAPut(to, c.slotSpan(toSlot), c.slotSpan(ownSlot), c.mpe.scratch.sent, reply)
}

// gather waits for the other members' values, and combines them with the CPE's own.
func gather[T mem.Elem](c *CPE, op Op, value T, first, members int, reply Reply, count *int) T {
	*count += members - 1
	c.Wait(reply, *count)
	for i := 1; i < members; i++ {
		value = Combine(op, value, *slot[T](c, first+i))
	}
	c.Sim().Compute(float64((members-1)*c.Sim().Pipeline.Core.FloatCycles), int64(members-1))
	return value
}

func (c *CPE) slotSpan(i int) mem.Span {
	return mem.Span{Array: c.mpe.scratch.slots.Array, Offset: int64(i) * slotBytes, Size: slotBytes}
}

func slot[T mem.Elem](c *CPE, i int) *T {
	return (*T)(unsafe.Pointer(unsafe.SliceData(c.Peek(c.slotSpan(i)))))
}

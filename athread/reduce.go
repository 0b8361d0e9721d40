package athread

import (
	"unsafe"

	"github.com/swrun/swrun/internal/gofront"
	"github.com/swrun/swrun/internal/offload/cores"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/sim/chip"
)

// Op is how a reduction combines two values.
type Op = cores.Op

// The operations.
const (
	Sum     = cores.Sum
	Product = cores.Product
	Min     = cores.Min
	Max     = cores.Max
)

// Reduce combines one value from each started CPE of the group, and gives all
// of them the result. The values travel by RMA along the rows, then down
// column 0, and are combined in the order of the CPEs' numbers.
func Reduce[T mem.Elem](c *CPE, op Op, value T) T {
	meter := gofront.Of(c)
	defer meter.Pin(meter.Pin(gofront.Caller(c)))
	s, n := c.state().Scratch(), c.state().Counts()
	rows := (c.Started() + chip.Columns - 1) / chip.Columns
	inRow := min(chip.Columns, c.Started()-c.Row()*chip.Columns)
	switch {
	case c.Column() != 0:
		sendValue(c, value, c.Row()*chip.Columns, cores.RowSlots+c.Column(), Reply(s.FromRow))
	case c.Row() != 0:
		value = gather(c, op, value, cores.RowSlots, inRow, Reply(s.FromRow), &n.FromRow)
		sendValue(c, value, 0, cores.ColumnSlots+c.Row(), Reply(s.FromColumn))
	default:
		value = gather(c, op, value, cores.RowSlots, inRow, Reply(s.FromRow), &n.FromRow)
		*slot[T](c, cores.OwnSlot) = gather(c, op, value, cores.ColumnSlots, rows, Reply(s.FromColumn), &n.FromColumn)
		result, own := c.state().Slot(cores.ResultSlot), c.state().Slot(cores.OwnSlot)
		c.RMABroadcast(Array, result, own, c.sentReply(), c.resultReply())
	}
	c.state().AwaitSent(1)
	c.state().AwaitResults(1)
	return *slot[T](c, cores.ResultSlot)
}

func sendValue[T mem.Elem](c *CPE, value T, to, toSlot int, reply Reply) {
	*slot[T](c, cores.OwnSlot) = value
	c.RMAPut(to, c.state().Slot(toSlot), c.state().Slot(cores.OwnSlot), c.sentReply(), reply)
}

// gather waits for the other members' values, and combines them with the CPE's own.
func gather[T mem.Elem](c *CPE, op Op, value T, first, members int, reply Reply, count *int) T {
	*count += members - 1
	c.Wait(reply, *count)
	for i := 1; i < members; i++ {
		value = cores.Combine(op, value, *slot[T](c, first+i))
	}
	c.Sim().Compute(float64((members-1)*c.Sim().Pipeline.Core.FloatCycles), int64(members-1))
	return value
}

func slot[T mem.Elem](c *CPE, i int) *T {
	return (*T)(unsafe.Pointer(unsafe.SliceData(c.state().Peek(c.state().Slot(i)))))
}

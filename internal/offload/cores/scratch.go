package cores

import (
	"github.com/swrun/swrun/internal/gofront"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/model/reuse"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/sim/chip"
)

// Scratch is the static LDM of the blocking and collective calls.
type Scratch struct {
	Blocking, FromRow, FromColumn, Sent, Result Reply

	slots mem.Span
}

// SlotBytes is the size of one value of a reduction.
const SlotBytes = 8

// The slots: one for each CPE of a row, one for each row, the CPE's own value and the result.
const (
	RowSlots    = 0
	ColumnSlots = chip.Columns
	OwnSlot     = chip.Columns + chip.Rows
	ResultSlot  = OwnSlot + 1
)

// Counts is how far the scratch reply words have come, since they only count up.
type Counts struct {
	FromRow, FromColumn int
	sent, result        int
}

func (m *MPE) reserveScratch() {
	words := m.Static("reply words", 5*memory.WordBytes).Addr()
	word := func(i memory.Addr) Reply { return Reply{words + i*memory.WordBytes} }
	m.scratch = Scratch{
		Blocking: word(0), FromRow: word(1), FromColumn: word(2), Sent: word(3), Result: word(4),
		slots: m.Static("reduction", (ResultSlot+1)*SlotBytes),
	}
}

// Scratch lies at the same addresses on every CPE.
func (c *CPE) Scratch() *Scratch { return &c.mpe.scratch }

// Counts are the CPE's own.
func (c *CPE) Counts() *Counts { return &c.counts }

// Slot is one of the scratch slots.
func (c *CPE) Slot(i int) mem.Span {
	return mem.Span{Array: c.mpe.scratch.slots.Array, Offset: int64(i) * SlotBytes, Size: SlotBytes}
}

// AwaitSent waits until n more transfers have counted up Scratch.Sent.
func (c *CPE) AwaitSent(n int) {
	c.awaitMore(c.mpe.scratch.Sent, &c.counts.sent, n)
}

// AwaitResults waits until n more transfers have counted up Scratch.Result.
func (c *CPE) AwaitResults(n int) {
	c.awaitMore(c.mpe.scratch.Result, &c.counts.result, n)
}

// awaitMore keeps the count in the request, since a reused launch leaves both it and the word as they were.
func (c *CPE) awaitMore(word Reply, count *int, n int) {
	gofront.Of(c.Core).Do(uint64(reuse.Key(word.addr).Then(reuse.Key(n))), func() {
		*count += n
		c.Sim().WaitReply(word.addr, int32(*count))
	})
}

// Part is size bytes of a span, from an offset on.
func Part(s mem.Span, from, size int64) mem.Span {
	s.Offset, s.Size = s.Offset+from, size
	return s
}

package crts

import (
	"fmt"

	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/internal/gofront"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/native/exec/layout"
	"github.com/swrun/swrun/internal/native/exec/process"
	"github.com/swrun/swrun/internal/offload/cores"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/sim/cg"
	"github.com/swrun/swrun/sim/chip"
)

// The traits of a DMA or RMA, as in swrun_calls.h.
const (
	puts = 1 << iota
	blocks
	together
	othersOnly
	toArray
	toRow
	toColumn
	masked
)

// transfer is a DMA as the program gives it.
type transfer struct {
	put              bool
	ldm, main        uint64
	size, block, gap int64
	reply            athread.Reply
	room             uint64 // what the compiler knows to be left of the LDM buffer, or 0
}

func scopeOf(traits uint64) athread.Scope {
	switch {
	case traits&toRow != 0:
		return athread.Row
	case traits&toColumn != 0:
		return athread.Column
	}
	return athread.Array
}

func dma(c call, a *process.Args) uint64 {
	traits := a[0]
	t := transfer{traits&puts != 0, a[1], a[2], int64(a[3]), int64(a[4]), int64(a[5]), c.reply(a[6]), a[7]}
	if traits&together != 0 {
		c.getTogether(scopeOf(traits), t)
		return 0
	}
	ldm, main := c.ends(t)
	switch {
	case traits&(toArray|toRow|toColumn) != 0:
		c.cpe.IBroadcast(scopeOf(traits), ldm, main, t.reply)
	case traits&blocks != 0 && t.put:
		c.cpe.Put(main, ldm)
	case traits&blocks != 0:
		c.cpe.Get(ldm, main)
	default:
		c.start(t.put, ldm, main, t.reply)
	}
	c.copyInstead(t)
	return 0
}

// getTogether looks at the main-memory end only on the CPE whose end counts.
func (c call) getTogether(scope athread.Scope, t transfer) {
	var ldm, main mem.Span
	if c.cpe.Members(scope)&first(c.cpe.ID()) == 0 {
		ldm, main = c.ends(t)
		defer c.copyInstead(t)
	}
	c.cpe.GetTogether(scope, ldm, main)
}

func (c call) start(put bool, ldm, main mem.Span, reply athread.Reply) {
	if put {
		c.cpe.IPut(main, ldm, reply)
	} else {
		c.cpe.IGet(ldm, main, reply)
	}
}

func (c call) ends(t transfer) (ldm, main mem.Span) {
	shape := mem.Span{Size: t.size}
	if t.gap != 0 && t.block < t.size {
		shape.Block, shape.Gap = t.block, t.gap
	}
	extent, find := t.size, c.fiber.Span
	if shape.Block > 0 && shape.Gap > 0 {
		extent = shape.Extent()
	}
	if t.put {
		find = c.fiber.Destination
	}
	ldm, main = c.fiber.Span(t.ldm, t.size), find(t.main, extent)
	if layout.LDMStack(c.fiber.Rank).Holds(t.ldm) && ldm.Offset == 0 && 0 < t.room &&
		t.room < uint64(len(ldm.Array.Bytes)) {
		ldm.Array.Bytes = ldm.Array.Bytes[:t.room:t.room] // exact even where locals share their bytes
	}
	main.Size, main.Block, main.Gap = shape.Size, shape.Block, shape.Gap
	return ldm, main
}

// copyInstead shows the baseline the lines that a serial loop would use in place.
func (c call) copyInstead(t transfer) {
	if c.standIn == nil {
		return
	}
	if t.gap == 0 {
		t.block = t.size
	}
	for done := int64(0); done < t.size; done += t.block {
		to, from := t.ldm+uint64(done), t.main+uint64(done+done/t.block*t.gap)
		if t.put {
			to, from = from, to
		}
		c.Meter.Copy(c.cpe.Sim(), c.site, to, from, min(t.block, t.size-done))
	}
}

// reply takes any CPE's LDM address for the caller's own, since on the chip they are equal.
func (c call) reply(addr uint64) athread.Reply {
	switch {
	case addr == 0:
		return athread.Reply{}
	case layout.AllLDM().Holds(addr) && !layout.SharedLDM(layout.LDMRank(addr)).Holds(addr):
		return replyAt(layout.LDMOffset(addr))
	}
	return athread.Reply(cores.ReplyAt(memory.Limit)) // any address that is no LDM, for the engine to refuse
}

func replyAt(offset uint64) athread.Reply {
	return athread.Reply(cores.ReplyAt(memory.LDM + memory.Addr(offset)))
}

func wait(c call, a *process.Args) uint64 {
	if a[0] == 0 {
		c.fiber.Crash("waits on a null pointer", "pass the address of the reply word")
	}
	c.cpe.Wait(c.reply(a[0]), int(int32(a[1])))
	return 0
}

func fence(c call, _ *process.Args) uint64 {
	c.cpe.Fence()
	return 0
}

// The modes of the legacy calls and of descriptors.
const (
	ownMode = iota
	broadcastMode
	rowMode // on a chip with RMA, a broadcast to columns
	rowsMode
	rankMode
)

// rowUnit is what the row modes deal to each CPE in turn.
const rowUnit = 32

func legacyDMA(c call, a *process.Args) uint64 {
	mode, mask := a[0]>>1, uint8(a[7])
	t := transfer{a[0]&puts != 0, a[1], a[2], int64(a[3]), int64(a[4]), int64(a[5]), c.reply(a[6]), a[7] >> 8}
	if t.put && c.Config.Chip.RMA.Present {
		mode = ownMode
	}
	c.inMode(mode, mask, t)
	return 0
}

func (c call) inMode(mode uint64, mask uint8, t transfer) {
	ldm, main := c.ends(t)
	switch pro := c.Config.Chip.RMA.Present; {
	case mode == ownMode:
		c.start(t.put, ldm, main, t.reply)
	case mode > rankMode || pro && mode != rowMode:
		c.badTransfer("", "this DMA has mode %d, which the %s lacks", int64(mode), c.Config.Chip.Name)
	case t.put && (pro || mode == broadcastMode || mode == rowsMode):
		c.badTransfer("put in PE_MODE", "this put has mode %d, which is for gets only", mode)
	case pro:
		c.cpe.IMulticast(athread.Columns(mask), ldm, main, t.reply)
	case mode == broadcastMode:
		c.cpe.IMulticast(athread.Rows(mask), ldm, main, t.reply)
	default:
		c.deal(mode, mask, t, ldm, main)
	}
	c.copyInstead(t)
}

func (c call) deal(mode uint64, mask uint8, t transfer, ldm, main mem.Span) {
	cpes, unit := c.cpe.Members(athread.Row), rowUnit
	switch mode {
	case rowsMode:
		cpes = athread.Rows(mask)
	case rankMode:
		unit = int(t.block)
		if unit <= 0 {
			c.badTransfer("give the unit as bsize", "this DMA is in RANK_MODE, but has blocks of %d bytes", unit)
		}
	}
	c.Warn(fmt.Sprintf("The row modes of DMA are not fully documented. Here the length is that of a whole row, "+
		"dealt to its CPEs in units of %d bytes, or of bsize in RANK_MODE.", rowUnit))
	ldm.Size /= chip.Columns
	// The CPEs of each row share the bytes out, a unit to each in turn. A put gathers them the same way.
	c.cpe.Sim().StartDMA(cg.DMA{
		Site: gofront.Caller(c.cpe), Put: t.put, Local: ldm, Main: main,
		Reply: cores.Reply(t.reply).Addr(), Others: cpes, Deal: int64(unit),
	})
}

package crts

import (
	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/internal/native/exec/layout"
	"github.com/swrun/swrun/internal/native/exec/process"
)

// descriptor is the two words that the dma and rma instructions take.
type descriptor [2]uint64

func (d descriptor) size() int64  { return int64(d[0] & 0xffffff) }
func (d descriptor) block() int64 { return int64(d[0] >> 32 & 0xffffff) }
func (d descriptor) op() uint64   { return d[0] >> 56 & 15 }
func (d descriptor) mode() uint64 { return d[0] >> 60 }
func (d descriptor) mask() uint8  { return uint8(d[1] >> 24) }

// gap is 0 where the high half of a reply word's whole address has spilled into it.
func (d descriptor) gap() int64 {
	if d.block() == 0 && layout.AllLDM().Holds(d[1]) {
		return 0
	}
	return int64(int32(d[1] >> 32))
}

// reply lies beyond LDM if dma_set_reply was given an address that is not there.
func (d descriptor) reply() athread.Reply { return replyAt(d[1] & 0xffffff) }

// The operations.
const (
	opPut = iota
	opGet
	opPutPhysical
	opGetPhysical
	_
	opBarrier
	opAllBarrier
)

// isFence carries a barrier out, and refuses the operations that are neither that nor a plain transfer.
func (c call) isFence(d descriptor) bool {
	switch d.op() {
	case opPut, opGet:
		return false
	case opBarrier, opAllBarrier:
		c.cpe.Fence()
	case opPutPhysical, opGetPhysical:
		c.fiber.Refuse("this DMA names a physical address, which swrun does not model; use DMA_GET or DMA_PUT")
	default:
		c.badTransfer("", "this descriptor has operation %d, which does not exist", d.op())
	}
	return true
}

// inLDM widens an LDM address that the program has cut down to its offset.
func (c call) inLDM(addr uint64) uint64 {
	if 0 < addr && addr < layout.LDMWindow {
		c.fiber.CheckFailedAllocation(addr)
		return layout.LDMData(c.fiber.Rank).Start + addr
	}
	return addr
}

func describedDMA(c call, a *process.Args) uint64 {
	if d := (descriptor{a[0], a[1]}); !c.isFence(d) {
		t := transfer{d.op() == opPut, c.inLDM(a[3]), a[2], d.size(), d.block(), d.gap(), d.reply(), 0}
		c.inMode(d.mode(), d.mask(), t)
	}
	return 0
}

// The modes of an RMA descriptor.
const (
	rmaRows    = 1
	rmaColumns = 2
	rmaSender  = 4
)

func describedRMA(c call, a *process.Args) uint64 {
	c.needRMA()
	d, remote := descriptor{a[0], a[1]}, a[2]
	if c.isFence(d) {
		return 0
	}
	own := uint64(1) << c.cpe.ID()
	peers := uint64(1) << (remote >> 20 & 63)
	switch d.mode() &^ rmaSender {
	case rmaRows:
		peers = athread.Rows(d.mask())&^own | own*(d.mode()/rmaSender)
	case rmaColumns:
		peers = athread.Columns(d.mask())&^own | own*(d.mode()/rmaSender)
	}
	local, far := c.fiber.Span(c.inLDM(a[3]), d.size()), c.fiber.LDMSpan(layout.LDMOffset(remote), d.size())
	c.startRMA(d.op() == opPut, peers, local, far, d.reply(), replyAt(layout.LDMOffset(d[1]>>32)))
	return 0
}

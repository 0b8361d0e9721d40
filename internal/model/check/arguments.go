package check

import (
	"fmt"
	"slices"

	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/sim/chip"
	"github.com/swrun/swrun/sim/dma"
	"github.com/swrun/swrun/sim/finding"
)

// The checks here are the ones that make the hardware trap, or that it lacks
// and so lets a transfer overwrite whatever lies beyond an array.

// RequireDMA stops the run unless the chip can make that DMA. Deal is the unit in which it is shared along a row, or 0.
func (c *Core) RequireDMA(site memory.Site, local, main dma.Span, deal int64) {
	c.requireSpan(site, "the LDM end of this DMA", local, true)
	c.requireSpan(site, "the main-memory end of this DMA", main, false)
	if deal == 0 {
		c.requireSameSize(site, local, main)
	} else if deal < 0 || deal%memory.WordBytes != 0 || main.Size%(deal*chip.Columns) != 0 {
		c.badTransfer(site, "make the size a multiple of 8 units, and the unit one of 4 bytes",
			"this DMA cannot deal %d bytes along a row in units of %d", main.Size, deal)
	}
}

// RequireRMA stops the run unless the chip can make that RMA with that many peers.
func (c *Core) RequireRMA(site memory.Site, local, remote dma.Span, peers int) {
	if params := &c.monitor.setup.Chip; !params.RMA.Present {
		c.badTransfer(site, "exchange the data through main memory, by DMA", "the %s has no RMA", params.Name)
	}
	if peers == 0 {
		c.badTransfer(site, "", "this RMA's peer is not one of the %d CPEs that were started", len(c.group.cpes))
	}
	c.requireSpan(site, "the local end of this RMA", local, true)
	c.requireSpan(site, "the remote end of this RMA", remote, true)
	c.requireSameSize(site, local, remote)
}

// RequireRoom stops the run if the remote end of an RMA runs past the block that it begins in.
func (c *Core) RequireRoom(site memory.Site, remote dma.Span, peer *Core) {
	block := peer.subject.LDM.Find(remote.Addr())
	if block == nil || remote.Addr()+memory.Addr(remote.Size) <= block.End() {
		return
	}
	c.subject.Fail(Problem{
		Kind: finding.OutOfBounds, Site: site,
		Message: fmt.Sprintf("this RMA of %v runs past the end of %v in the LDM of %v", c, block, peer),
		Fix:     "allocate the same sizes in the same order on every CPE: only the offset is sent",
		Notes:   []Note{{block.Site, fmt.Sprintf("%v allocated it here, with %d bytes", peer, len(block.Bytes))}},
	})
}

// RequireBuffer stops the run unless a span can be the LDM end of a transfer.
func (c *Core) RequireBuffer(site memory.Site, what string, s dma.Span) {
	c.requireSpan(site, what, s, true)
}

// RequireReply stops the run unless an address is a word of the CPE's LDM, or zero for none.
func (c *Core) RequireReply(site memory.Site, reply memory.Addr) {
	switch {
	case reply == 0:
	case !c.subject.LDM.Holds(reply, reply+memory.WordBytes):
		c.badTransfer(site, c.placementFix("reply word"), "the reply word is not in the CPE's own LDM")
	case reply%memory.WordBytes != 0:
		c.badTransfer(site, "align it to 4 bytes", "the reply word is at byte %d of a word", reply%memory.WordBytes)
	}
}

func (c *Core) requireSpan(site memory.Site, end string, s dma.Span, inLDM bool) {
	switch {
	case s.Array == nil:
		c.badTransfer(site, "", "%s names no array", end)
	case s.Array.Addr.Far():
		c.badTransfer(site, "copy it with plain loads and stores",
			"%s is %v, which no transfer can reach", end, s.Array)
	case inLDM && !s.Array.Addr.InLDM():
		c.badTransfer(site, c.placementFix("buffer")+"; and check the order of the arguments",
			"%s is %v, which is in main memory", end, s.Array)
	case !inLDM && s.Array.Addr.InLDM():
		c.badTransfer(site, "check the order of the arguments", "%s is %v, which is in LDM", end, s.Array)
	case s.Size <= 0:
		c.badTransfer(site, "skip the transfer when there is nothing to move", "%s has a size of %d bytes", end, s.Size)
	case s.Gap < 0 || s.Gap > 0 && s.Block <= 0:
		c.badTransfer(site, "", "%s has blocks of %d bytes with gaps of %d", end, s.Block, s.Gap)
	case inLDM && s.Strided():
		c.badTransfer(site, "only main memory can be strided", "%s is strided", end)
	}
	for i, value := range [...]int64{s.Offset + int64(s.Array.Addr%memory.WordBytes), s.Size, s.Block, s.Gap} {
		if value%memory.WordBytes != 0 && (i < 2 || s.Strided()) {
			what := [...]string{"an offset", "a size", "blocks", "gaps"}[i]
			c.badTransfer(site, "addresses, sizes and strides must be multiples of 4 bytes",
				"%s, in %v, has %s of %d bytes", end, s.Array, what, value)
		}
	}
	if size := int64(len(s.Array.Bytes)); s.Offset < 0 || s.Offset > size || s.Extent() > size-s.Offset {
		c.reportOverrun(site, end, s)
	}
}

func (c *Core) reportOverrun(site memory.Site, end string, s dma.Span) {
	p := Problem{
		Kind: finding.OutOfBounds, Site: site,
		Message: fmt.Sprintf("on %v, %s covers bytes %d to %d of %v, which has %d",
			c, end, s.Offset, s.Offset+s.Extent(), s.Array, len(s.Array.Bytes)),
		Fix: "shorten the transfer to what is left of the array; a stride is the gap between blocks, not their pitch",
	}
	if c.monitor.Locate(s.Array.Site).Line > 0 {
		p.Notes = []Note{{s.Array.Site, "it was allocated here"}}
	}
	// The run can go on only if the front end has memory there, as the chip would.
	hasMemory := s.Offset >= 0 && s.Extent() <= int64(cap(s.Array.Bytes))-s.Offset
	if !hasMemory || !slices.Contains(c.monitor.setup.Allow, p.Kind) {
		c.subject.Fail(p)
	}
	c.Report(p)
}

func (c *Core) placementFix(what string) string {
	if c.monitor.setup.StackInMain {
		return "put the " + what + " in LDM, where local variables are only under bsub -b or --stack ldm"
	}
	return "put the " + what + " in LDM"
}

func (c *Core) requireSameSize(site memory.Site, a, b dma.Span) {
	if a.Size != b.Size {
		c.badTransfer(site, "", "the ends of this transfer have %d and %d bytes", a.Size, b.Size)
	}
}

func (c *Core) badTransfer(site memory.Site, fix, format string, args ...any) {
	message := fmt.Sprintf("on %v, ", c) + fmt.Sprintf(format, args...)
	c.subject.Fail(Problem{Kind: finding.BadTransfer, Site: site, Fix: fix, Message: message})
}

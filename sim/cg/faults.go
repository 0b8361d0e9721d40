package cg

import (
	"fmt"
	"slices"

	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/sim/chip"
	"github.com/swrun/swrun/sim/dma"
	"github.com/swrun/swrun/sim/finding"
)

// The checks here are the ones that make the hardware fault, or that it lacks
// and so lets a transfer overwrite whatever lies beyond an array.

func (c *Core) checkDMA(d DMA) {
	c.checkSpan(d.Site, "the LDM end of this DMA", d.Local, true)
	c.checkSpan(d.Site, "the main-memory end of this DMA", d.Main, false)
	if d.Deal == 0 {
		c.checkSizes(d.Site, d.Local, d.Main)
	} else if round := d.Deal * chip.Columns; d.Deal < 0 || d.Deal%memory.WordBytes != 0 || d.Main.Size%round != 0 {
		c.badTransfer(d.Site, "make the size a multiple of 8 units, and the unit one of 4 bytes",
			"this DMA cannot deal %d bytes along a row in units of %d", d.Main.Size, d.Deal)
	}
	c.checkReply(d.Site, d.Reply)
}

func (c *Core) checkRMA(r RMA, peers []*Core) {
	if params := c.machine.Config.Chip; !params.RMA.Present {
		c.badTransfer(r.Site, "exchange the data through main memory, by DMA", "the %s has no RMA", params.Name)
	}
	if len(peers) == 0 {
		c.badTransfer(r.Site, "", "this RMA's peer is not one of the %d CPEs that were started", len(c.group.CPEs))
	}
	c.checkSpan(r.Site, "the local end of this RMA", r.Local, true)
	c.checkSpan(r.Site, "the remote end of this RMA", r.Remote, true)
	c.checkSizes(r.Site, r.Local, r.Remote)
	c.checkReply(r.Site, r.LocalReply)
	c.checkReply(r.Site, r.RemoteReply)
	for _, peer := range peers {
		if block := peer.LDM.Find(r.Remote.Addr()); block != nil && r.Remote.Addr()+memory.Addr(r.Remote.Size) > block.End() {
			c.Fail(Problem{
				Kind: finding.OutOfBounds, Site: r.Site,
				Message: fmt.Sprintf("this RMA of %v runs past the end of %v in the LDM of %v", c, block, peer),
				Fix:     "allocate the same sizes in the same order on every CPE: only the offset is sent",
				Notes:   []Note{{block.Site, fmt.Sprintf("%v allocated it here, with %d bytes", peer, len(block.Bytes))}},
			})
		}
	}
}

func (c *Core) checkSpan(site memory.Site, end string, s dma.Span, inLDM bool) {
	switch {
	case s.Array == nil:
		c.badTransfer(site, "", "%s names no array", end)
	case s.Array.Addr.Far():
		c.badTransfer(site, "copy it with plain loads and stores", "%s is %v, which no transfer can reach", end, s.Array)
	case inLDM && !s.Array.Addr.InLDM():
		c.badTransfer(site, c.placementFix("buffer")+"; and check the order of the arguments", "%s is %v, which is in main memory", end, s.Array)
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
			c.badTransfer(site, "addresses, sizes and strides must be multiples of 4 bytes",
				"%s, in %v, has %s of %d bytes", end, s.Array, [...]string{"an offset", "a size", "blocks", "gaps"}[i], value)
		}
	}
	if size := int64(len(s.Array.Bytes)); s.Offset < 0 || s.Offset > size || s.Extent() > size-s.Offset {
		p := Problem{
			Kind: finding.OutOfBounds, Site: site,
			Message: fmt.Sprintf("on %v, %s covers bytes %d to %d of %v, which has %d", c, end, s.Offset, s.Offset+s.Extent(), s.Array, size),
			Fix:     "shorten the transfer to what is left of the array; a stride is the gap between blocks, not their pitch",
		}
		if c.machine.locate(s.Array.Site).Line > 0 {
			p.Notes = []Note{{s.Array.Site, "it was allocated here"}}
		}
		if s.Offset < 0 || s.Extent() > int64(cap(s.Array.Bytes))-s.Offset || !slices.Contains(c.machine.Config.Allow, p.Kind) {
			c.Fail(p)
		}
		c.Report(p) // the front end has memory there, as the chip would
	}
}

func (c *Core) placementFix(what string) string {
	if c.machine.Config.StackInMain {
		return "put the " + what + " in LDM, where local variables are only under bsub -b or --stack ldm"
	}
	return "put the " + what + " in LDM"
}

func (c *Core) checkSizes(site memory.Site, a, b dma.Span) {
	if a.Size != b.Size {
		c.badTransfer(site, "", "the ends of this transfer have %d and %d bytes", a.Size, b.Size)
	}
}

func (c *Core) checkReply(site memory.Site, reply memory.Addr) {
	switch {
	case reply == NoReply:
	case !c.LDM.Holds(reply, reply+memory.WordBytes):
		c.badTransfer(site, c.placementFix("reply word"), "the reply word is not in the CPE's own LDM")
	case reply%memory.WordBytes != 0:
		c.badTransfer(site, "align it to 4 bytes", "the reply word is at byte %d of a word", reply%memory.WordBytes)
	}
}

func (c *Core) badTransfer(site memory.Site, fix, format string, args ...any) {
	c.Fail(Problem{Kind: finding.BadTransfer, Site: site, Fix: fix, Message: fmt.Sprintf("on %v, ", c) + fmt.Sprintf(format, args...)})
}

// CheckBuffer ends the run unless a span can be the LDM end of a transfer.
func (c *Core) CheckBuffer(site memory.Site, what string, s dma.Span) {
	c.checkSpan(site, what, s, true)
}

package athread

import (
	"fmt"

	"github.com/swrun/swrun/internal/gofront"
	"github.com/swrun/swrun/internal/model/check"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/sim/finding"
)

// Local returns n elements of LDM that last until the kernel ends. CPEs that ask
// for the same sizes in the same order get the same addresses, as RMA needs.
// LDM is not cleared on the chip, so here the elements start as NaN or -1.
func Local[T mem.Elem](c *CPE, name string, n int) *mem.Array[T] {
	return mem.Fresh[T](c, c.state().Push(name, int64(n)*mem.SizeOf[T](), gofront.Caller(c)))
}

// Malloc returns n elements of the LDM heap, which last until Free.
func Malloc[T mem.Elem](c *CPE, name string, n int) *mem.Array[T] {
	size, site := int64(n)*mem.SizeOf[T](), gofront.Caller(c)
	c.Overhead(c.Sim().Runtime().AllocatorInstructions)
	var block *memory.Allocation
	if size >= 0 {
		block = c.Sim().LDM.Alloc(name, size, site)
	}
	if block == nil {
		c.state().Overflow(name, size, site,
			"use smaller tiles, free earlier blocks, or give the cache less with --cache")
	}
	return mem.Fresh[T](c, block)
}

// Free returns an array that Malloc gave this CPE.
func Free[T mem.Elem](c *CPE, a *mem.Array[T]) {
	c.Overhead(c.Sim().Runtime().AllocatorInstructions)
	block, sim := a.Block(), c.Sim()
	if !sim.LDM.Free(block) {
		sim.Fail(check.Problem{
			Kind:    finding.Crash,
			Message: fmt.Sprintf("%v frees %q, which is not allocated on its LDM heap", sim, block.Name),
		})
	}
	sim.Check.ReleaseLDM(block.Addr, block.End())
	a.Discard()
}

// FreeLDM is the most bytes that one Local or Malloc can still get.
func (c *CPE) FreeLDM() int { return int(gofront.Of(c).Fixed().LDM.Available()) }

// Reply returns a reply word, at zero, that lasts until the kernel ends.
func (c *CPE) Reply() Reply { return Reply(c.state().PushReply()) }

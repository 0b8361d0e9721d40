package athread

import (
	"fmt"

	"github.com/swrun/swrun/internal/model/check"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/sim/finding"
)

// allocatorInstructions is the length of a call to the LDM allocator.
const allocatorInstructions = 20

// Local returns n elements of LDM that last until the kernel ends. CPEs that ask
// for the same sizes in the same order get the same addresses, as RMA needs.
// LDM is not cleared on the chip, so here the elements start as NaN or -1.
func Local[T mem.Elem](c *CPE, name string, n int) *mem.Array[T] {
	return mem.Over[T](c, poisoned(c.push(name, int64(n)*mem.SizeOf[T](), c.Caller())))
}

// Malloc returns n elements of the LDM heap, which last until Free.
func Malloc[T mem.Elem](c *CPE, name string, n int) *mem.Array[T] {
	size, site := int64(n)*mem.SizeOf[T](), c.Caller()
	c.Overhead(allocatorInstructions)
	var block *memory.Allocation
	if size >= 0 {
		block = c.Sim().LDM.Alloc(name, size, site)
	}
	if block == nil {
		c.overflow(name, size, site, "use smaller tiles, free earlier blocks, or give the cache less with --cache")
	}
	return mem.Over[T](c, poisoned(block))
}

// Free returns an array that Malloc gave this CPE.
func Free[T mem.Elem](c *CPE, a *mem.Array[T]) {
	c.Overhead(allocatorInstructions)
	block, sim := a.Block(), c.Sim()
	if !sim.LDM.Free(block) {
		sim.Fail(check.Problem{Kind: finding.Crash, Message: fmt.Sprintf("%v frees %q, which is not allocated on its LDM heap", sim, block.Name)})
	}
	sim.Check.ReleaseLDM(block.Addr, block.End())
	a.Discard()
}

// FreeLDM is the most bytes that one Local or Malloc can still get.
func (c *CPE) FreeLDM() int { return int(c.Sim().LDM.Available()) }

// Reply returns a reply word, at zero, that lasts until the kernel ends.
func (c *CPE) Reply() Reply {
	block := c.push("reply word", memory.WordBytes, 0)
	clear(block.Bytes)
	return Reply{block.Addr}
}

func (c *CPE) push(name string, size int64, site memory.Site) *memory.Allocation {
	var block *memory.Allocation
	if size >= 0 {
		block = c.Sim().LDM.Push(name, size, site)
	}
	if block == nil {
		c.overflow(name, size, site, "use smaller tiles, or give the cache less with --cache; --stack main moves private arrays to main memory")
	}
	return block
}

func (c *CPE) overflow(name string, size int64, site memory.Site, fix string) {
	pad := c.Sim().LDM
	panic(check.Problem{
		Kind: finding.LDMOverflow, Site: site, Fix: fix,
		Message: fmt.Sprintf("%v asks for %d bytes of LDM for %q, but %d are free: %s", c.Sim(), size, name, pad.Available(), pad.Budget()),
	})
}

func (c *CPE) reportLeaks() {
	for _, block := range c.Sim().LDM.Heap() {
		c.Sim().Check.Report(check.Problem{
			Kind: finding.LDMLeak, Site: block.Site, Fix: "free it before the kernel returns",
			Message: fmt.Sprintf("%q, %d bytes of the LDM of %v, is still allocated at exit", block.Name, len(block.Bytes), c.Sim()),
		})
	}
}

func poisoned(block *memory.Allocation) *memory.Allocation {
	if len(block.Bytes) > 0 {
		block.Bytes[0] = 0xff
		for done := 1; done < len(block.Bytes); done *= 2 {
			copy(block.Bytes[done:], block.Bytes[:done])
		}
	}
	return block
}

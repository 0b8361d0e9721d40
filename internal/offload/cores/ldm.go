package cores

import (
	"fmt"
	"strconv"

	"github.com/swrun/swrun/internal/gofront"
	"github.com/swrun/swrun/internal/model/check"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/sim/finding"
)

// Push takes a block from the stack in LDM.
func (c *CPE) Push(name string, size int64, site memory.Site) *memory.Allocation {
	var block *memory.Allocation
	push := func() {
		if size >= 0 {
			block = c.fixed().LDM.Push(name, size, site)
		}
	}
	gofront.Of(c.Core).Change(uint64(size)<<32^uint64(site), push, push)
	if block == nil {
		c.Overflow(name, size, site, "use smaller tiles, or give the cache less with --cache; "+
			"--stack main moves private arrays to main memory")
	}
	return block
}

// PushReply takes a reply word from there, at zero.
func (c *CPE) PushReply() Reply {
	block := c.Push("reply word", memory.WordBytes, 0)
	gofront.Of(c.Core).Do(0, func() { clear(block.Bytes) })
	c.withReply = c.fixed().LDM.Depth()
	return Reply{block.Addr}
}

// unwind releases the stack in LDM down to an earlier depth.
func (c *CPE) unwind(depth int) {
	meter, pad := gofront.Of(c.Core), c.fixed().LDM
	if depth < c.withReply {
		meter.Sim() // a model that caught up would count in that word when data has taken its place
		c.withReply = 0
	}
	meter.Change(uint64(depth), func() { c.Sim().Check.ReleaseLDM(pad.Unwind(depth)) }, func() { pad.Unwind(depth) })
}

// Overflow stops the run, because a block does not fit in LDM.
func (c *CPE) Overflow(name string, size int64, site memory.Site, fix string) {
	pad := c.Sim().LDM
	var arrays []check.Sized
	for _, block := range pad.Blocks() {
		if block.Site != 0 {
			arrays = append(arrays,
				check.Sized{Name: strconv.Quote(block.Name), Bytes: int64(len(block.Bytes)), Site: block.Site})
		}
	}
	panic(check.Problem{
		Kind: finding.LDMOverflow, Site: site, Fix: fix, Notes: check.Largest(arrays),
		Message: fmt.Sprintf("%v asks for %d bytes of LDM for %q, but %d are free: %s",
			c.Sim(), size, name, pad.Available(), pad.Budget()),
	})
}

func (c *CPE) reportLeaks() {
	for _, block := range c.Sim().LDM.Heap() {
		c.Sim().Check.Report(check.Problem{
			Kind: finding.LDMLeak, Site: block.Site, Fix: "free it before the kernel returns",
			Message: fmt.Sprintf("%q, %d bytes of the LDM of %v, is still allocated at exit",
				block.Name, len(block.Bytes), c.Sim()),
		})
	}
}

package athread

import (
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/sim/cg"
)

// Get copies from main memory to LDM, and waits for the data.
func (c *CPE) Get(ldm, main mem.Span) {
	c.blocking(cg.DMA{Site: c.Caller(), Local: ldm, Main: main})
}

// Put copies from LDM to main memory, and waits until the data has left.
func (c *CPE) Put(main, ldm mem.Span) {
	c.blocking(cg.DMA{Site: c.Caller(), Put: true, Local: ldm, Main: main})
}

func (c *CPE) blocking(d cg.DMA) {
	d.Reply = c.mpe.scratch.blocking.addr
	c.Sim().LDM.SetWord(d.Reply, 0)
	c.Sim().StartDMA(d)
	c.Sim().WaitReply(d.Reply, 1)
}

// IGet starts a Get and returns. The reply word goes up when the data is there.
func (c *CPE) IGet(ldm, main mem.Span, reply Reply) {
	c.Sim().StartDMA(cg.DMA{Site: c.Caller(), Local: ldm, Main: main, Reply: reply.addr})
}

// IPut starts a Put and returns. The reply word goes up when the buffer is free again.
func (c *CPE) IPut(main, ldm mem.Span, reply Reply) {
	c.Sim().StartDMA(cg.DMA{Site: c.Caller(), Put: true, Local: ldm, Main: main, Reply: reply.addr})
}

// IBroadcast is an IGet that one CPE makes for all in its scope. Each gets the
// data at the same address, and its own reply word goes up.
func (c *CPE) IBroadcast(scope Scope, ldm, main mem.Span, reply Reply) {
	c.Sim().StartDMA(cg.DMA{Site: c.Caller(), Local: ldm, Main: main, Reply: reply.addr, Others: c.members(scope)})
}

// Wait waits until a reply word has reached count.
func (c *CPE) Wait(reply Reply, count int) { c.Sim().WaitReply(reply.addr, int32(count)) }

package athread

import (
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/sim/cg"
)

// Get copies from main memory to LDM, and waits for the data.
func (c *CPE) Get(ldm, main mem.Span) {
	c.Sim().FinishDMA(cg.DMA{Site: c.Caller(), Local: ldm, Main: main, Reply: c.mpe.scratch.blocking.addr})
}

// Put copies from LDM to main memory, and waits until the data has left.
func (c *CPE) Put(main, ldm mem.Span) {
	c.Sim().FinishDMA(cg.DMA{Site: c.Caller(), Put: true, Local: ldm, Main: main, Reply: c.mpe.scratch.blocking.addr})
}

// Finish has start issue one transfer with a reply word of the runtime's, and waits for it.
func (c *CPE) Finish(start func(Reply)) {
	reply := c.mpe.scratch.blocking
	c.Sim().LDM.SetWord(reply.addr, 0)
	start(reply)
	c.Wait(reply, 1)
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
	c.Sim().StartDMA(cg.DMA{Site: c.Caller(), Local: ldm, Main: main, Reply: reply.addr, Others: c.Members(scope)})
}

// IMulticast is IBroadcast to the caller and any set of CPEs.
func (c *CPE) IMulticast(cpes uint64, ldm, main mem.Span, reply Reply) {
	c.Sim().StartDMA(cg.DMA{Site: c.Caller(), Local: ldm, Main: main, Reply: reply.addr, Others: cpes})
}

// IDeal is IMulticast in which the CPEs of each row share the bytes out, a unit
// to each in turn. A put gathers them the same way. Ldm is one CPE's share.
func (c *CPE) IDeal(cpes uint64, unit int, put bool, ldm, main mem.Span, reply Reply) {
	c.Sim().StartDMA(cg.DMA{Site: c.Caller(), Put: put, Local: ldm, Main: main, Reply: reply.addr, Others: cpes, Deal: int64(unit)})
}

// Fence waits until all the DMA and RMA that the CPE has issued is over.
func (c *CPE) Fence() { c.Sim().Fence() }

// Wait waits until a reply word has reached count.
func (c *CPE) Wait(reply Reply, count int) { c.Sim().WaitReply(reply.addr, int32(count)) }

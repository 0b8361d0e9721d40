package athread

import (
	"github.com/swrun/swrun/internal/gofront"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/model/reuse"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/sim/cg"
)

// Get copies from main memory to LDM, and waits for the data.
func (c *CPE) Get(ldm, main mem.Span) {
	c.transfer(cg.DMA{Site: gofront.Caller(c), Local: ldm, Main: main, Reply: c.blockingReply()}, true)
}

// Put copies from LDM to main memory, and waits until the data has left.
func (c *CPE) Put(main, ldm mem.Span) {
	c.transfer(cg.DMA{Site: gofront.Caller(c), Put: true, Local: ldm, Main: main, Reply: c.blockingReply()}, true)
}

// IGet starts a Get and returns. The reply word goes up when the data is there.
func (c *CPE) IGet(ldm, main mem.Span, reply Reply) {
	c.transfer(cg.DMA{Site: gofront.Caller(c), Local: ldm, Main: main, Reply: reply.address()}, false)
}

// IPut starts a Put and returns. The reply word goes up when the buffer is free again.
func (c *CPE) IPut(main, ldm mem.Span, reply Reply) {
	c.transfer(cg.DMA{Site: gofront.Caller(c), Put: true, Local: ldm, Main: main, Reply: reply.address()}, false)
}

// IBroadcast is an IGet that one CPE makes for all in its scope. Each gets the
// data at the same address, and its own reply word goes up.
func (c *CPE) IBroadcast(scope Scope, ldm, main mem.Span, reply Reply) {
	c.transfer(cg.DMA{
		Site: gofront.Caller(c), Local: ldm, Main: main, Reply: reply.address(), Others: c.Members(scope),
	}, false)
}

// IMulticast is IBroadcast to the caller and any set of CPEs.
func (c *CPE) IMulticast(cpes uint64, ldm, main mem.Span, reply Reply) {
	c.transfer(cg.DMA{Site: gofront.Caller(c), Local: ldm, Main: main, Reply: reply.address(), Others: cpes}, false)
}

// Fence keeps the CPE's later DMA and RMA from starting until its earlier ones are over. It does not wait:
// the CPE may touch a buffer only after a Wait for that transfer, or for one that it has issued after the Fence.
func (c *CPE) Fence() { gofront.Of(c).Do(0, gofront.Of(c).Fixed().Fence) }

// Wait waits until a reply word has reached count.
func (c *CPE) Wait(reply Reply, count int) {
	key := reuse.Key(reply.address()).Then(reuse.Key(count))
	gofront.Of(c).Do(uint64(key), func() { c.Sim().WaitReply(reply.address(), int32(count)) })
}

func (c *CPE) transfer(d cg.DMA, blocking bool) {
	switch meter := gofront.Of(c); {
	case meter.Traced():
		kept := d // so that only a traced one goes to the heap
		meter.Do(uint64(d.Key().Then(reuse.Of(blocking))), func() { c.transfer(kept, blocking) })
	case blocking:
		c.Sim().FinishDMA(d)
	default:
		c.Sim().StartDMA(d)
	}
}

func (c *CPE) blockingReply() memory.Addr { return c.state().Scratch().Blocking.Addr() }

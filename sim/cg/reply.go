package cg

import (
	"fmt"
	"slices"

	"github.com/swrun/swrun/sim/engine"
	"github.com/swrun/swrun/sim/finding"
	"github.com/swrun/swrun/sim/ldm"
	"github.com/swrun/swrun/sim/memory"
	"github.com/swrun/swrun/sim/race"
)

// NoReply stands for a reply word that a transfer does not have.
const NoReply memory.Addr = 0

// transfers is what a CPE knows of the transfers that reach into its LDM.
type transfers struct {
	claims  []*claim
	landed  Signal // notified whenever one of the reply words changes
	flying  int    // the CPE's own transfers that are under way
	tickets race.Ticket
	history *history
	awaited replyCount

	publishing Signal
	published  race.Stamp
}

// claim is one end of a transfer in a CPE's LDM. The program must keep off it
// until it has waited on the reply word, however early the data really lands.
type claim struct {
	*transfer
	from, to memory.Addr
	write    bool
	reply    memory.Addr
	landed   bool
	count    int32 // what the reply word read then
}

// transfer is what the ends of one DMA or RMA share.
type transfer struct {
	kind   string
	issuer *Core
	site   memory.Site
	issued race.Stamp
	// seen is when the one receiver waited for it. Whoever follows that moment
	// knows that the source has been read, and that the data is there.
	seen        race.Moment
	oneReceiver bool
	// The main-memory end of a DMA, as the race check knows it.
	access      race.Access
	whole, rest memory.Footprint
}

type replyCount struct {
	pad  *ldm.Pad
	addr memory.Addr
	want int32
}

func (r *replyCount) reached() bool { return r.pad.Word(r.addr) >= r.want }

func (r *replyCount) String() string {
	return fmt.Sprintf("waits for a reply word to reach %d, but it stays at %d", r.want, r.pad.Word(r.addr))
}

// land counts a transfer as done at this end.
func (c *Core) land(cl *claim, now engine.Time) {
	cl.landed = true
	if cl.reply != NoReply {
		cl.count = c.LDM.Word(cl.reply) + 1
		c.LDM.SetWord(cl.reply, cl.count)
	}
	c.landed.Notify(now)
	c.machine.stir(now)
}

// WaitReply sleeps until a reply word of the CPE's LDM is at least want. The
// transfers that brought it that far are then complete.
func (c *Core) WaitReply(reply memory.Addr, want int32) {
	c.waitReply(reply, want, &c.awaited, &c.Usage.Transfer)
}

// Park is WaitReply for a CPE that has nothing to do until the word changes.
func (c *Core) Park(reply memory.Addr, want int32) {
	c.waitReply(reply, want, Parked, &c.Usage.Waiting)
}

func (c *Core) waitReply(reply memory.Addr, want int32, reason fmt.Stringer, cause *engine.Time) {
	c.checkReply(0, reply)
	c.awaited = replyCount{c.LDM, reply, want}
	c.await(&c.landed, reason, cause, c.awaited.reached)
	c.retire(func(cl *claim) bool { return cl.reply == reply && cl.landed && cl.count <= want })
}

func (c *Core) retire(done func(*claim) bool) {
	c.claims = slices.DeleteFunc(c.claims, func(cl *claim) bool {
		if !done(cl) {
			return false
		}
		if cl.issuer != c {
			c.order.Acquire(cl.issued)
		}
		if cl.oneReceiver && cl.write {
			cl.seen = c.order.Now()
		}
		if cl.access.Ticket != 0 && cl.issuer == c {
			c.eachFootprint(cl.transfer, c.group.checker.Complete)
		}
		return true
	})
}

// EndKernel is what a CPE owes at the end of a kernel: its transfers finish,
// and its cache is flushed. A put that nobody waited for is a race with the MPE.
func (c *Core) EndKernel() {
	for _, cl := range c.claims {
		if cl.access.Write {
			c.Report(Problem{
				Kind: finding.TransferRace, Site: cl.site,
				Message: fmt.Sprintf("%v ends the kernel without having waited for this put, so the MPE may read old data", c),
				Fix:     "wait on the put's reply word before returning",
			})
		}
	}
	if c.flying > 0 {
		c.await(&c.landed, Reason("waits for its transfers"), &c.Usage.Transfer, func() bool { return c.flying == 0 })
	}
	c.Flush()
}

// ReleaseLDM forgets the transfers that reach into a part of LDM which is being freed.
func (c *Core) ReleaseLDM(from, to memory.Addr) {
	c.claims = slices.DeleteFunc(c.claims, func(cl *claim) bool {
		return cl.from < to && from < cl.to
	})
}

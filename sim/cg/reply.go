package cg

import (
	"fmt"

	"github.com/swrun/swrun/internal/model/check"
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/model/race"
	"github.com/swrun/swrun/sim/ldm"
)

// NoReply stands for a reply word that a transfer does not have.
const NoReply memory.Addr = 0

// transfers is the state of the transfers that reach into its LDM.
type transfers struct {
	landed       Signal // notified whenever one of the reply words changes
	flying       int    // the CPE's own transfers that are under way
	gets, puts   queue
	spareFlights *flight
	awaited      replyCount
	fences

	publishing Signal
	published  race.Stamp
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
func (c *Core) land(cl *check.Claim, now engine.Time) {
	var count int32
	if cl.Reply != NoReply {
		if o := c.machine.recording; o != nil && !c.LDM.MayCount(cl.Reply) {
			o.countsInData.Store(true)
		}
		count = c.LDM.Word(cl.Reply) + 1
		c.LDM.SetWord(cl.Reply, count)
	}
	cl.Landed(count)
	c.landed.Notify(now)
	c.machine.wakePollers(now)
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
	c.Check.RequireReply(0, reply)
	c.awaited = replyCount{c.LDM, reply, want}
	c.await(&c.landed, reason, cause, c.awaited.reached)
	c.Check.WaitedFor(reply, want)
}

func (c *Core) awaitOwnTransfers() {
	if c.flying > 0 {
		c.await(&c.landed, Reason("waits for its transfers"), &c.Usage.Transfer, func() bool { return c.flying == 0 })
	}
}

// EndKernel is what a CPE must do at the end of a kernel: its transfers finish.
func (c *Core) EndKernel() {
	c.Check.EndKernel()
	c.awaitOwnTransfers()
	c.Check.ForgetReplies()
	c.repeatedDMAs = repeatedDMAs{}
	c.replyLoads = replyLoads{}
}

package cg

import (
	"fmt"
	"slices"

	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/model/race"
	"github.com/swrun/swrun/sim/finding"
	"github.com/swrun/swrun/sim/ldm"
)

// NoReply stands for a reply word that a transfer does not have.
const NoReply memory.Addr = 0

// transfers is what a CPE knows of the transfers that reach into its LDM.
type transfers struct {
	claims     []*claim
	landed     Signal // notified whenever one of the reply words changes
	flying     int    // the CPE's own transfers that are under way
	tickets    race.Ticket
	gets, puts queue
	history    *history
	awaited    replyCount

	publishing Signal
	published  race.Stamp
}

// claim is one end of a transfer in a CPE's LDM. The program must keep off it
// until it has waited on the reply word, however early the data really lands.
type claim struct {
	*transfer
	array    *memory.Allocation
	from, to memory.Addr
	write    bool
	reply    memory.Addr
	landed   bool
	waited   bool
	flag     bool  // the CPE watches the data itself for its arrival
	count    int32 // what the reply word read then
}

// transfer is what the ends of one DMA or RMA share.
type transfer struct {
	kind   string
	issuer *Core
	site   memory.Site
	issued race.Stamp
	// seen is when some CPE waited for it. Whoever follows that moment knows that the source has been read.
	seen race.Moment
	put  bool        // it is a DMA to main memory
	due  engine.Time // for the audit of a DMA
	// The main-memory end of a DMA, as the race check knows it.
	access      race.Access
	whole, rest memory.Footprint
	flags       []flagWord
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
	c.checkReply(0, reply)
	c.awaited = replyCount{c.LDM, reply, want}
	c.await(&c.landed, reason, cause, c.awaited.reached)
	c.retire(func(cl *claim) bool { return cl.reply == reply && cl.landed && cl.count <= want })
}

// readReplies completes the transfers that a load of their reply word has seen land.
func (c *Core) readReplies(f memory.Footprint) {
	counts := func(cl *claim) bool { return f.Overlaps(cl.reply, cl.reply+memory.WordBytes) }
	if slices.ContainsFunc(c.claims, counts) {
		c.retire(func(cl *claim) bool { return counts(cl) && cl.landed && cl.count <= c.LDM.Word(cl.reply) })
		c.Sync() // or a loop that spins on the word would run far past the landing
	}
}

// Fence waits for every transfer that the CPE has issued, so that later ones come after them.
func (c *Core) Fence() {
	c.awaitOwnTransfers()
	c.retire(func(cl *claim) bool { return cl.issuer == c })
}

func (c *Core) awaitOwnTransfers() {
	if c.flying > 0 {
		c.await(&c.landed, Reason("waits for its transfers"), &c.Usage.Transfer, func() bool { return c.flying == 0 })
	}
}

// retire completes the claims that done selects. A CPE's puts keep their order,
// and so does what another CPE sends it, so a wait also stands for the earlier ones.
func (c *Core) retire(done func(*claim) bool) {
	var puts bool
	var senders uint64
	for _, cl := range slices.Backward(c.claims) {
		var sender uint64
		if cl.issuer != c && cl.write && !cl.issuer.IsMPE() {
			sender = 1 << cl.issuer.ID
		}
		cl.waited = done(cl) || cl.landed && (puts && cl.put || senders&sender != 0)
		if cl.waited {
			puts, senders = puts || cl.put, senders|sender
		}
	}
	c.claims = slices.DeleteFunc(c.claims, func(cl *claim) bool {
		if cl.waited {
			c.complete(cl)
		}
		return cl.waited
	})
}

func (c *Core) complete(cl *claim) {
	if cl.issuer != c {
		c.order.Acquire(cl.issued)
	} else if cl.access.Ticket != 0 {
		c.eachFootprint(cl.transfer, c.group.checker.Complete)
		if c.auditor != nil {
			c.auditor.Await(c.Counters.AuditStats(), cl.due, c.Usage.Compute)
		}
	}
	if cl.access.Ticket == 0 && (cl.issuer == c || cl.seen == race.Moment{}) {
		cl.seen = c.order.Now()
	}
	for _, flag := range cl.flags {
		c.order.Acquire(flag.read)
	}
}

// EndKernel is what a CPE owes at the end of a kernel: its transfers finish.
// A put that nobody waited for is a race with the MPE.
func (c *Core) EndKernel() {
	c.lent = false
	for _, cl := range c.claims {
		if cl.put && cl.issuer == c {
			c.Report(Problem{
				Kind: finding.TransferRace, Site: cl.site,
				Message: fmt.Sprintf("%v ends the kernel without having waited for this put, so the MPE may read old data", c),
				Fix:     "wait on the put's reply word before returning",
			})
		}
	}
	c.awaitOwnTransfers()
	clear(c.replies)
	c.spin = spin{}
}

// ReleaseLDM forgets the transfers that reach into a part of LDM which is being freed.
func (c *Core) ReleaseLDM(from, to memory.Addr) {
	c.claims = slices.DeleteFunc(c.claims, func(cl *claim) bool {
		return cl.from < to && from < cl.to
	})
}

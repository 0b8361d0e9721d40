package check

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/sim/dma"
	"github.com/swrun/swrun/sim/finding"
)

// Claim is one end of a transfer in a CPE's LDM. The program must keep off it
// until it has waited on the reply word, however early the data really lands.
type Claim struct {
	*Transfer
	Reply memory.Addr

	array    *memory.Allocation
	from, to memory.Addr
	write    bool
	landed   bool
	waited   bool
	watched  bool  // the CPE watches the data itself for its arrival
	count    int32 // what the reply word read when it landed
}

// Landed says that the transfer is done at this end, and has brought the reply word to count.
func (cl *Claim) Landed(count int32) { cl.landed, cl.count = true, count }

// mostClaims bounds what every access to LDM is compared with. Past it, the oldest count as waited for.
const mostClaims = 512

// Claim adds an end of a transfer to c's LDM, after checking it as an access by its issuer.
func (c *Core) Claim(t *Transfer, span dma.Span, write bool, reply memory.Addr) *Claim {
	cl := &Claim{Transfer: t, Reply: reply, array: span.Array, from: span.Addr(), write: write}
	cl.to = cl.from + memory.Addr(span.Size)
	c.claims = slices.DeleteFunc(c.claims, func(old *Claim) bool { return c.replaces(cl, old) })
	if len(c.claims) >= mostClaims {
		c.retireOldest()
	}
	for _, old := range c.claims {
		if !t.follows(old.Transfer) {
			c.checkClaim(cl.issuer, cl.site, memory.Range(cl.from, span.Size), write, old)
		}
	}
	if last := len(c.claims) - 1; last >= 0 && cl.refills(c.claims[last]) {
		c.complete(c.claims[last])
		c.claims = c.claims[:last]
	}
	c.claims = append(c.claims, cl)
	c.replies[reply] = true
	if cl.issuer != c && c.history != nil {
		c.checkHistory(cl)
	}
	return cl
}

// retireOldest counts half of the claims as waited for, landed or not: a CPE can issue far faster than they land.
func (c *Core) retireOldest() {
	c.Limit(fmt.Sprintf("A CPE had %d transfers that it had not waited for. "+
		"The oldest were then taken to be complete, "+
		"so a use of their buffers may have been missed.", mostClaims))
	for _, old := range c.claims[:mostClaims/2] {
		c.complete(old)
	}
	c.claims = slices.Delete(c.claims, 0, mostClaims/2)
}

// refills reports whether a get repeats one that is not waited for. That is a
// race already, and the later one can stand for both.
func (cl *Claim) refills(old *Claim) bool {
	return cl.isDMA() && cl.write && old.write && old.issuer == cl.issuer && old.site == cl.site &&
		old.from == cl.from && old.to == cl.to && old.Reply == cl.Reply
}

// replaces reports whether a new claim leaves no need for an old one.
func (c *Core) replaces(cl, old *Claim) bool {
	sameIssuer, remote := old.issuer == cl.issuer, cl.issuer != c
	// A read that is over is dropped once the CPE knows of it, or the reader has begun another.
	if !old.write && (c.order.Follows(old.seen) || sameIssuer && remote && cl.issuer.order.Follows(old.seen)) {
		return true
	}
	// RMAs from one CPE to another keep their order, so a repeat stands for the earlier one.
	return !old.isDMA() && sameIssuer && (remote || old.landed && !cl.write) &&
		old.from == cl.from && old.to == cl.to && old.Reply == cl.Reply && old.write == cl.write
}

func (c *Core) checkHistory(cl *Claim) {
	for i := range c.history {
		h := &c.history[i]
		collides := h.site != 0 && (h.write || cl.write) && h.touched.Overlaps(cl.from, cl.to)
		if collides && !cl.issuer.order.Follows(h.when) {
			c.reportClaim(c, h.site, h.write, cl)
		}
	}
}

// checkClaims reports the claims on c's LDM that an access by user collides with.
func (c *Core) checkClaims(user *Core, site memory.Site, f memory.Footprint, write bool) {
	for _, cl := range c.claims {
		c.checkClaim(user, site, f, write, cl)
	}
}

func (c *Core) checkClaim(user *Core, site memory.Site, f memory.Footprint, write bool, cl *Claim) {
	collides := (write || cl.write && !cl.watched) && f.Overlaps(cl.from, cl.to)
	if collides && (cl.write || !user.order.Follows(cl.seen)) {
		c.reportClaim(user, site, write, cl)
	}
}

func (c *Core) reportClaim(user *Core, site memory.Site, write bool, cl *Claim) {
	if user.repeats(finding.TransferRace, site, cl.site, false) {
		return
	}
	buffer := cl.array.String()
	if cl.array.What != "" {
		buffer = cmp.Or(c.monitor.setup.Source.Name(site, cl.from), buffer)
	}
	if user != c {
		buffer += " of " + c.String()
	}
	use := "reads from"
	if cl.write {
		use = "fills"
	}
	fix := "wait on the transfer's reply word before you touch the buffer; a barrier does not wait for transfers"
	if cl.issuer != c {
		fix += ". The sender in turn must know that the buffer is free"
	}
	user.Report(Problem{
		Kind: finding.TransferRace, Site: site, Fix: fix,
		Message: fmt.Sprintf("%v %s %s in LDM, but has not waited for the %s that %s it",
			user, verb(write), buffer, cl.kind, use),
		Notes: []Note{{cl.site, fmt.Sprintf("%v issued the %s here", cl.issuer, cl.kind)}},
	})
}

// ReleaseLDM forgets the transfers that reach into a part of LDM which is being freed.
func (c *Core) ReleaseLDM(from, to memory.Addr) {
	c.claims = slices.DeleteFunc(c.claims, func(cl *Claim) bool { return cl.from < to && from < cl.to })
}

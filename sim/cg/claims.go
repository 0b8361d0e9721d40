package cg

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/model/race"
	"github.com/swrun/swrun/sim/finding"
)

// history is a CPE's latest access to LDM from each source line and kilobyte,
// as far as they fit. A CPE runs ahead, so it may have touched a buffer before
// the simulator gets to the transfer that another CPE aims at it.
type history [64]struct {
	touched memory.Footprint
	site    memory.Site
	when    race.Moment
	write   bool
}

// reachLDM checks the CPE's own access against the transfers that claim its LDM.
func (c *Core) reachLDM(site memory.Site, f memory.Footprint, accesses int, write bool) {
	if f.Addr.Far() {
		c.touchFar(site, f, accesses, write)
		return
	}
	if len(c.claims) > 0 {
		if !write && f.Size <= 2*registerBytes {
			c.readReplies(f)
		}
		c.checkClaims(c, site, f, write)
	}
	if c.history == nil {
		c.history = new(history)
	}
	h := &c.history[(uint64(site)+uint64(f.Addr>>10))*0x9e3779b97f4a7c15>>58]
	h.touched, h.site, h.when, h.write = f, site, c.order.Now(), write
}

// checkClaims reports the claims on c's LDM that an access by user collides with.
func (c *Core) checkClaims(user *Core, site memory.Site, f memory.Footprint, write bool) {
	for _, cl := range c.claims {
		c.checkClaim(user, site, f, write, cl)
	}
}

func (c *Core) checkClaim(user *Core, site memory.Site, f memory.Footprint, write bool, cl *claim) {
	if (write || cl.write && !cl.flag) && f.Overlaps(cl.from, cl.to) && (cl.write || !user.order.Follows(cl.seen)) {
		c.reportClaim(user, site, write, cl)
	}
}

// mostClaims bounds what every access to LDM is compared with. Past it, the oldest count as waited for.
const mostClaims = 512

// stake adds a claim to c's LDM, after checking it as an access by its issuer.
func (c *Core) stake(cl *claim) {
	// A read that is over is dropped once the CPE knows of it, or the reader has begun another.
	// RMAs from one CPE to another keep their order, so a repeat stands for the earlier one.
	c.claims = slices.DeleteFunc(c.claims, func(old *claim) bool {
		if !old.write && (c.order.Follows(old.seen) || old.issuer == cl.issuer && cl.issuer != c && cl.issuer.order.Follows(old.seen)) {
			return true
		}
		return old.access.Ticket == 0 && old.issuer == cl.issuer && (cl.issuer != c || old.landed && !cl.write) &&
			old.from == cl.from && old.to == cl.to && old.reply == cl.reply && old.write == cl.write
	})
	if len(c.claims) >= mostClaims {
		oldest := c.claims[:mostClaims/2]
		c.retire(func(old *claim) bool { return old.landed && slices.Contains(oldest, old) })
	}
	c.checkClaims(cl.issuer, cl.site, memory.Range(cl.from, int64(cl.to-cl.from)), cl.write)
	c.claims = append(c.claims, cl)
	c.replies[cl.reply] = true
	if cl.issuer == c {
		c.spin = spin{}
	}
	if cl.issuer == c || c.history == nil {
		return
	}
	for i := range c.history {
		h := &c.history[i]
		if h.site != 0 && (h.write || cl.write) && h.touched.Overlaps(cl.from, cl.to) && !cl.issuer.order.Follows(h.when) {
			c.reportClaim(c, h.site, h.write, cl)
		}
	}
}

func (c *Core) reportClaim(user *Core, site memory.Site, write bool, cl *claim) {
	if user.group.repeats(user, finding.TransferRace, site, cl.site) {
		return
	}
	buffer := cl.array.String()
	if cl.array.What != "" {
		buffer = cmp.Or(c.machine.Config.Source.Name(site, cl.from), buffer)
	}
	if user != c {
		buffer += " of " + c.String()
	}
	use, fix := "reads from", "wait on the transfer's reply word before you touch the buffer; a barrier does not wait for transfers"
	if cl.write {
		use = "fills"
	}
	if cl.issuer != c {
		fix += ". The sender in turn must know that the buffer is free"
	}
	user.Report(Problem{
		Kind: finding.TransferRace, Site: site, Fix: fix,
		Message: fmt.Sprintf("%v %s %s in LDM, but has not waited for the %s that %s it", user, verb(write), buffer, cl.kind, use),
		Notes:   []Note{{cl.site, fmt.Sprintf("%v issued the %s here", cl.issuer, cl.kind)}},
	})
}

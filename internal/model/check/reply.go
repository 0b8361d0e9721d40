package check

import (
	"slices"

	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/model/race"
)

// IsReply reports whether a word of the CPE's LDM has counted a transfer in this kernel.
func (c *Core) IsReply(addr memory.Addr) bool { return c.replies[addr] }

// ForgetReplies is for when the transfers of a kernel are over.
func (c *Core) ForgetReplies() {
	clear(c.replies)
	clear(c.wiped)
}

// WaitedFor completes the transfers that brought a reply word to want.
func (c *Core) WaitedFor(reply memory.Addr, want int32) {
	c.reportWipe(reply)
	c.retire(func(cl *Claim) bool { return cl.Reply == reply && cl.landed && cl.count <= want })
}

// HasClaims reports whether any transfer reaches into the CPE's LDM.
func (c *Core) HasClaims() bool { return len(c.claims) > 0 }

// LoadReplies completes the transfers that a load of their reply word has seen
// land. It reports whether the load is of any reply word that is in use.
func (c *Core) LoadReplies(f memory.Footprint) bool {
	counts := func(cl *Claim) bool { return f.Overlaps(cl.Reply, cl.Reply+memory.WordBytes) }
	if !slices.ContainsFunc(c.claims, counts) {
		return false
	}
	c.reportWipe(f.Addr)
	c.retire(func(cl *Claim) bool { return counts(cl) && cl.landed && cl.count <= c.subject.LDM.Word(cl.Reply) })
	return true
}

// retire completes the claims that done selects. A CPE's puts keep their order,
// and so do what another CPE sends it and what a fence parts, so a wait also stands for the earlier ones.
func (c *Core) retire(done func(*Claim) bool) {
	var puts bool
	var senders uint64
	var fences int
	for _, cl := range slices.Backward(c.claims) {
		var sender uint64
		if cl.issuer != c && cl.write && !cl.issuer.isMPE() {
			sender = 1 << cl.issuer.subject.ID
		}
		own := cl.issuer == c
		cl.waited = done(cl) || cl.landed && (puts && cl.put || senders&sender != 0) || own && cl.fences < fences
		if cl.waited && own {
			fences = max(fences, cl.fences)
		}
		if cl.waited {
			puts, senders = puts || cl.put, senders|sender
		}
	}
	c.claims = slices.DeleteFunc(c.claims, func(cl *Claim) bool {
		if cl.waited {
			c.complete(cl)
		}
		return cl.waited
	})
}

func (c *Core) complete(cl *Claim) {
	if cl.issuer != c {
		c.order.Receive(&cl.issued)
	} else if cl.isDMA() {
		cl.settle()
		if cl.Waited != nil {
			cl.Waited()
		}
	}
	if !cl.isDMA() && (cl.issuer == c || cl.seen == race.Moment{}) {
		cl.seen = c.order.Now()
	}
	for _, released := range cl.carried {
		c.order.Acquire(released)
	}
}

package check

import (
	"fmt"
	"slices"

	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/model/race"
	"github.com/swrun/swrun/sim/dma"
	"github.com/swrun/swrun/sim/finding"
)

// Transfer is what the ends of one DMA or RMA share.
type Transfer struct {
	// Waited, if set, is called when the issuer has waited for a DMA.
	Waited func()

	kind   string
	issuer *Core
	site   memory.Site
	issued race.Broadcast
	// seen is when some CPE waited for it. Whoever follows that moment knows that the source has been read.
	seen race.Moment
	put  bool // it is a DMA to main memory
	// fences is how many its issuer had made before it.
	fences int
	// The main-memory end of a DMA, as the race check knows it.
	access      race.Access
	whole, rest memory.Footprint
	settled     bool
	signals     bool         // it carries sync words, and so counts as an atomic access
	carried     []race.Stamp // what had been released through them
}

// StartDMA notes a DMA that the CPE has issued and goes on beside. Signals says that it carries sync words.
func (c *Core) StartDMA(site memory.Site, main dma.Span, put, signals bool) *Transfer {
	t := &Transfer{kind: "get", issuer: c, site: site, put: put, signals: signals, fences: c.fences}
	if put {
		t.kind = "put"
	}
	c.tickets = max(1, c.tickets+1)
	t.access = race.Access{Clock: &c.order, Site: site, Route: race.DMA, Write: put, Ticket: c.tickets}
	t.whole, t.rest = main.Footprints()
	t.eachFootprint(c.group.races.Touch)
	c.checkBuffers(site, t.whole, put)
	return t
}

func (t *Transfer) eachFootprint(visit func(race.Access, memory.Footprint)) {
	if !t.issuer.monitor.racing || t.signals {
		return
	}
	visit(t.access, t.whole)
	if t.rest.Size > 0 {
		visit(t.access, t.rest)
	}
}

// BlockingDMA notes a DMA that the CPE waits for at once, with no other of its own to wait for.
func (c *Core) BlockingDMA(site memory.Site, local, main dma.Span, put bool) {
	if c.monitor.racing {
		access := race.Access{Clock: &c.order, Site: site, Route: race.DMA, Write: put}
		whole, rest := main.Footprints()
		c.checkBuffers(site, whole, put)
		c.group.races.Transfer(access, whole)
		if rest.Size > 0 {
			c.group.races.Transfer(access, rest)
		}
	}
	if c.fences > 0 && len(c.claims) > 0 {
		c.retire(func(cl *Claim) bool { return cl.issuer == c && cl.fences < c.fences })
	}
	c.useLDM(site, memory.Range(local.Addr(), local.Size), !put)
}

// HasUnwaitedDMA reports whether a DMA reaches into the CPE's LDM that it has not waited for.
func (c *Core) HasUnwaitedDMA() bool {
	return slices.ContainsFunc(c.claims, func(cl *Claim) bool { return cl.isDMA() })
}

func (t *Transfer) isDMA() bool { return t.access.Ticket != 0 }

// StartRMA notes an RMA that the CPE has issued.
func (c *Core) StartRMA(site memory.Site) *Transfer {
	c.PassFence()
	return &Transfer{kind: "RMA", issuer: c, site: site, fences: c.fences}
}

// Release orders the other CPEs that wait for the transfer after all that its issuer has done.
func (t *Transfer) Release() { t.issued = race.Broadcast{Stamp: t.issuer.order.Release()} }

// Carry orders whoever waits for the transfer after a release through a sync word that it has read.
func (t *Transfer) Carry(released race.Stamp) { t.carried = append(t.carried, released) }

// CarryFrom is Carry for the volatile words in the LDM of a CPE.
func (t *Transfer) CarryFrom(peer *Core) { t.Carry(peer.words.raised) }

// Post notes a write of the MPE to a CPE's LDM.
func (c *Core) Post(to *Core, addr memory.Addr, size int64, reply memory.Addr) *Claim {
	cl := &Claim{
		Transfer: &Transfer{kind: "write of the MPE", issuer: c, issued: race.Broadcast{Stamp: c.order.Release()}},
		Reply:    reply,
		array:    to.subject.LDM.Find(addr),
		from:     addr, to: addr + memory.Addr(size), write: true,
	}
	to.claims = append(to.claims, cl)
	return cl
}

// EndKernel reports each put that nobody waited for, which is a race with the MPE.
func (c *Core) EndKernel() {
	c.loan.lent = false
	for _, cl := range c.claims {
		if cl.put && cl.issuer == c {
			c.Report(Problem{
				Kind: finding.TransferRace, Site: cl.site,
				Message: fmt.Sprintf("%v ends the kernel without having waited for this put, "+
					"so the MPE may read old data", c),
				Fix: "wait on the put's reply word before returning",
			})
		}
	}
}

package check

import (
	"fmt"

	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/model/race"
	"github.com/swrun/swrun/sim/finding"
)

// Programs also synchronise through words of their own: volatile words of LDM
// that other cores load or store.

// ldmWords orders cores through a CPE's LDM as a whole, which errs towards order.
type ldmWords struct {
	raised  race.Stamp // the CPE's latest volatile store to its LDM
	visited race.Stamp // all stores of others to it
	unseen  bool       // the CPE has yet to acquire those
}

// StoreVolatile is a volatile store to the CPE's own LDM. It is checked only
// against the CPE's own transfers, since others may poll the word by RMA.
func (c *Core) StoreVolatile(site memory.Site, f memory.Footprint) {
	// Resetting a reply word signals nothing, and a release would cost the race check a record for each DMA.
	if !c.replies[f.Addr] {
		c.words.raised = c.order.Release()
	}
	c.noteWipe(site, f)
	for _, cl := range c.claims {
		if cl.issuer == c {
			c.checkClaim(c, site, f, true, cl)
		}
	}
}

// LoadVolatile lets a word of a transfer's data stand for its reply word. The load
// stays out of the history, since a sync word is there to be written meanwhile.
func (c *Core) LoadVolatile(site memory.Site, f memory.Footprint, polled bool) {
	if c.words.unseen {
		c.words.unseen = false
		c.order.Acquire(c.words.visited)
	}
	for _, cl := range c.claims {
		if cl.write && (polled || cl.issuer != c) && f.Overlaps(cl.from, cl.to) {
			cl.watched = true
		}
	}
	c.retire(func(cl *Claim) bool { return cl.watched && cl.landed })
	c.checkClaims(c, site, f, false)
}

// LoadFarVolatile is a volatile load from the LDM of another CPE.
func (c *Core) LoadFarVolatile(addr memory.Addr) {
	if owner := c.monitor.ownerOf(addr); owner != nil {
		c.order.Acquire(owner.words.raised)
		c.order.Acquire(owner.words.visited)
	}
}

// StoreFar is any store to the LDM of another CPE.
func (c *Core) StoreFar(owner *Core) {
	owner.words.visited, owner.words.unseen = c.order.ReleaseInto(owner.words.visited), true
}

// RequireWholeWords stops the run at an access to part of a word of shared LDM.
func (c *Core) RequireWholeWords(site memory.Site, f memory.Footprint, write bool) {
	if _, shared := f.Addr.Owner(); shared && (int64(f.Addr)|f.Size|f.Pitch)%memory.WordBytes != 0 {
		c.subject.Fail(Problem{
			Kind: finding.Crash, Site: site,
			Message: fmt.Sprintf("%v %s part of a 4-byte word of shared LDM, which faults on the chip", c, verb(write)),
			Fix:     "keep only aligned elements of 4 bytes or more in shared LDM",
		})
	}
}

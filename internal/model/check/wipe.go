package check

import (
	"fmt"

	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/sim/finding"
)

// wipe is a store to the reply word of a transfer that may have counted already, or may yet.
// That does no harm until the program waits on the word.
type wipe struct {
	site  memory.Site
	claim *Claim
}

func (c *Core) noteWipe(site memory.Site, f memory.Footprint) {
	if len(c.claims) == 0 || !c.replies[f.Addr] {
		return
	}
	for _, cl := range c.claims {
		if cl.issuer == c && cl.Reply == f.Addr {
			if c.wiped == nil {
				c.wiped = map[memory.Addr]wipe{}
			}
			c.wiped[f.Addr] = wipe{site, cl}
			return
		}
	}
}

func (c *Core) reportWipe(reply memory.Addr) {
	w, wiped := c.wiped[reply]
	if !wiped {
		return
	}
	delete(c.wiped, reply)
	c.Report(Problem{
		Kind: finding.TransferRace, Site: w.site,
		Message: fmt.Sprintf("%v sets a reply word after it has issued the %s that counts there, "+
			"and then waits on it; "+
			"if the %[2]s ends first, its count is wiped out", c, w.claim.kind),
		Fix:   "set the reply word before the transfer is issued, or after it has been waited for",
		Notes: []Note{{w.claim.site, fmt.Sprintf("%v issued the %s here", c, w.claim.kind)}},
	})
}

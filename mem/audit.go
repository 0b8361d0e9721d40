package mem

import (
	"github.com/swrun/swrun/internal/gofront/gocost"
)

// rival is what an audit compares a marker with: itself on a CPE if it runs on
// the MPE, and otherwise itself on vectors, if it suits them.
type rival struct {
	*price
	recurrent bool
}

func (c *Core) newRival(site gocost.Site, marker string) *rival {
	vector := marker == "SIMD" || marker == "Run" && !c.sim.IsMPE() && site.Body.SuitsVectors()
	return &rival{newPrice(site, c.sim.Audit.CPEPipeline(), vector), marker == "Run" && site.Body.Recurs()}
}

// audit tells the audit of one run of a marker, but for the trips of its loop.
func (c *Core) audit(p *price) {
	c.sim.Counters.AuditStats().Runs++
	c.node.Arrive(c.marked)
	c.marked = c.node
	c.sim.Audit.Reprice(c.sim.Counters.AuditStats(), p.cycles, p.rival.cycles)
}

func (l *Loop) audit(p *price, cycles float64) {
	sim, recurrent := l.core.sim, p.rival.recurrent || l.overtakes()
	sim.Counters.AuditStats().Recurrent = recurrent
	if sim.IsMPE() || !recurrent {
		sim.Audit.Reprice(sim.Counters.AuditStats(), cycles, p.rival.body.Cycles(l.trips))
	}
}

// CountTrips tells an audit of the MPE that a runtime begins a loop for its caller.
func (c *Core) CountTrips(trips int) {
	if c.sim.Audit != nil && c.sim.IsMPE() && c.sim.Locate != nil && !c.untimed {
		c.locate()
		stats := c.sim.Counters.AuditStats()
		stats.Entries, stats.Trips = stats.Entries+1, stats.Trips+int64(max(trips, 0))
	}
}

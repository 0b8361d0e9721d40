package gofront

import (
	"github.com/swrun/swrun/internal/gofront/gocost"
	"github.com/swrun/swrun/internal/model/pipeline"
)

func (c *Core) alternativeOf(site gocost.Site, marker string) *pipeline.AlternativeCost {
	scalarLoop := marker == "Run"
	shape := pipeline.Shape{Body: site.Body, Vector: marker == "SIMD", Innermost: scalarLoop, Counted: scalarLoop}
	price := func(model pipeline.Model, vector bool) pipeline.SiteCost { return c.costOf(site, model, true, vector) }
	return shape.Alternative(c.sim.IsMPE(), *c.sim.Audit.CPEPipeline(), price)
}

// audit tells the audit of one run of a marker, but for the trips of its loop.
func (c *Core) audit(p *Price) {
	stats := c.sim.Counters.AuditStats()
	stats.Runs++
	c.node.Arrive(c.marked)
	c.marked = c.node
	if other := p.alternative.Cost; other != nil {
		c.sim.Audit.Reprice(stats, p.Once.Cycles, other.Once.Cycles)
	}
}

func (c *Core) auditLoop(p *Price, cycles float64) {
	stats, other := c.sim.Counters.AuditStats(), p.alternative.Cost
	// Two slices of one array hide a recurrence from the source.
	stats.Recurrent = p.alternative.Recurrent || c.loop.overtakes(c.sim.Pipeline.Core.VectorLanes)
	if other != nil && (c.sim.IsMPE() || !stats.Recurrent) {
		c.sim.Audit.Reprice(stats, cycles, other.Body.Cycles(c.loop.trips))
	}
}

// CountTrips tells an audit of the MPE that a runtime begins a loop for its caller.
func (c *Core) CountTrips(trips int) {
	if c.sim.Audit != nil && c.sim.IsMPE() && c.sim.Locate != nil && !c.untimed {
		c.Locate()
		stats := c.sim.Counters.AuditStats()
		stats.Entries, stats.Trips = stats.Entries+1, stats.Trips+int64(max(trips, 0))
	}
}

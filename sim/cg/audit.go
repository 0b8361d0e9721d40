package cg

import (
	"github.com/swrun/swrun/internal/model/audit"
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/sim/dma"
)

func newAuditor(c *Core) *audit.Auditor {
	config := c.machine.Config
	return audit.New(audit.Setup{
		Subject: audited{c}, Chip: config.Chip, CacheKB: *config.CacheKB, OnMPE: c.IsMPE(),
		Controller: c.controller, WholeWrite: c.controller.WholeWrite(dma.ClustersOf(config.CPEs)),
	})
}

// audited is all that an auditor can see of its core.
type audited struct{ core *Core }

func (a audited) Stats() *audit.Stats { return a.core.Counters.AuditStats() }

func (a audited) StreamStats() (stats []*audit.Stats) {
	for _, counters := range a.core.caches.streamCounters {
		stats = append(stats, counters.AuditStats())
	}
	return stats
}

func (a audited) Locate()               { a.core.locate() }
func (a audited) Computed() engine.Time { return a.core.Usage.Compute }
func (a audited) Waited() engine.Time   { return a.core.Usage.Waiting }
func (a audited) Now() engine.Time      { return a.core.now }

package cg

import (
	"github.com/swrun/swrun/internal/model/audit"
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/model/pipeline"
	"github.com/swrun/swrun/sim/dma"
)

func (c *Core) newAuditor() *audit.Auditor {
	config := c.machine.Config
	return audit.New(audit.Setup{
		Chip: config.Chip, CacheKB: *config.CacheKB, OnMPE: c.IsMPE(),
		Controller: c.controller, WholeWrite: c.controller.WholeWrite(dma.ClustersOf(config.CPEs)),
	})
}

// Audited reports whether the machine's config asks for an audit.
func (c *Core) Audited() bool { return c.machine.Config.Audit }

// AuditStats returns the counters's part of the audit.
func (t *Counters) AuditStats() *audit.Stats {
	if t.Audit == nil {
		t.Audit = &audit.Stats{}
	}
	return t.Audit
}

// CPEPipeline prices code as a CPE would run it.
func (c *Core) CPEPipeline() pipeline.Model { return c.group.CPEs[0].Pipeline }

// Reprice tells the audit that work of own cycles here would take other cycles
// of a CPE's: as it is if this is the MPE, and otherwise on vectors.
func (c *Core) Reprice(counters *Counters, own, other float64) {
	counters.AuditStats().Repriced += c.group.CPEs[0].Clock.Cycles(other) - c.Clock.Cycles(own)
}

// auditLoop is Loop with an audit, which must not hear of its accesses twice.
func (c *Core) auditLoop(cycles float64, flops int64, trips int, streams []memory.Stream) {
	var streamStats []*audit.Stats
	for _, counters := range c.lineCounters {
		streamStats = append(streamStats, counters.AuditStats())
	}
	auditor := c.auditor
	auditor.Loop(c.Counters.AuditStats(), streamStats, streams, trips, c.Usage.Compute, c.Usage.Compute+c.Clock.Cycles(cycles))
	c.auditor = nil
	c.Loop(cycles, flops, trips, streams)
	c.auditor = auditor
}

func (c *Core) auditUncached(write bool) {
	if write {
		c.Counters.AuditStats().Uncached.Service += c.wholeWrite
	} else {
		c.Counters.AuditStats().Uncached.Add(audit.Traffic{Misses: 1, Service: c.controller.Read})
	}
}

func (c *Core) auditSync(cost engine.Time) {
	if c.auditor != nil {
		c.locate()
		c.Counters.AuditStats().Syncs += cost
	}
}

// EndedTrip tells the audit of a trip of a shared loop, and how much the core had computed before it.
func (c *Core) EndedTrip(computedBefore engine.Time) {
	if c.auditor != nil {
		stats := c.Counters.AuditStats()
		stats.LongestTrip = max(stats.LongestTrip, c.Usage.Compute-computedBefore)
	}
}

// TookLock tells the audit that the core has a lock, and how much it had waited before it asked for it.
func (c *Core) TookLock(waitedBefore engine.Time) {
	if c.auditor != nil {
		c.auditor.Locked(c.Counters.AuditStats(), c.Usage.Waiting-waitedBefore, c.now)
	}
}

// OpenedLock tells the audit that the core has just let go of a lock.
func (c *Core) OpenedLock() {
	if c.auditor != nil {
		c.auditor.Unlocked(c.now)
	}
}

// ArrayAt names the variable that an access at a site found at addr, or is "".
func (m *Machine) ArrayAt(site memory.Site, addr memory.Addr) string {
	if name := m.Config.Source.Name(site, addr); name != "" {
		return name
	}
	if a := m.Memory.Find(addr); a != nil {
		return a.String()
	}
	return ""
}

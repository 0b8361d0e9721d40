package check

import (
	"slices"

	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/model/race"
	"github.com/swrun/swrun/internal/model/reuse"
)

// MPEKey names the accesses that the MPE has shown the race check in this launch.
func (m *Monitor) MPEKey() reuse.Key { return m.mpeKey }

func (m *Monitor) noteMPE(site memory.Site, f memory.Footprint, route race.Route, write bool) {
	type access struct {
		memory.Footprint
		site  memory.Site
		route race.Route
		write bool
	}
	m.mpeKey = m.mpeKey.Then(reuse.Of(access{f, site, route, write}))
}

// CancelPost undoes the latest Post to the CPE, which has not arrived.
func (c *Core) CancelPost() { c.claims = c.claims[:len(c.claims)-1] }

// HasReports reports whether anything has been found so far.
func (m *Monitor) HasReports() bool {
	return slices.ContainsFunc(m.groups, func(g *group) bool { return len(g.reports) > 0 })
}

// HasProgramsClaims reports whether a transfer reaches into any of the CPE's LDM but a runtime's static words.
func (c *Core) HasProgramsClaims() bool {
	return slices.ContainsFunc(c.claims, func(cl *Claim) bool { return !c.subject.LDM.IsStatic(cl.from) })
}

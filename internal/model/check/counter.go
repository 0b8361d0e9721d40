package check

import (
	"fmt"

	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/model/race"
	"github.com/swrun/swrun/sim/finding"
)

// A volatile word may be a sync word, so its accesses are no race. But an update,
// such as count++, is a load and a store, and another core's can come between them.

// counter is the latest update of a volatile word in this launch.
type counter struct {
	core *Core
	site memory.Site
	when race.Moment
	// seenBy holds the cores that have looked at the word since, and so may have waited for their turn.
	seenBy map[*Core]bool
	// loadedBy holds those that have begun an update since.
	loadedBy map[*Core]bool
}

// LoadCounter must come before any volatile load from main memory is accounted for.
// Updates says that its value is stored back, changed.
func (c *Core) LoadCounter(site memory.Site, addr memory.Addr, updates bool) {
	last := c.monitor.counters[addr]
	switch {
	case last == nil:
	case !updates:
		last.seenBy[c] = true
	case last.seenBy[c] || c.order.Follows(last.when):
		last.loadedBy[c] = true
	default:
		c.reportCounter(site, addr, last)
	}
}

// StoreCounter must come before the store of an update is accounted for.
func (c *Core) StoreCounter(site memory.Site, addr memory.Addr) {
	m := c.monitor
	if !m.racing {
		return
	}
	last := m.counters[addr]
	if last == nil {
		last = &counter{seenBy: map[*Core]bool{}, loadedBy: map[*Core]bool{}}
		m.counters[addr] = last
	} else if !last.loadedBy[c] {
		c.reportCounter(site, addr, last)
	}
	last.core, last.site, last.when = c, site, c.order.Now()
	clear(last.seenBy)
	clear(last.loadedBy)
}

func (c *Core) reportCounter(site memory.Site, addr memory.Addr, last *counter) {
	if c.repeats(finding.DataRace, site, last.site, false) {
		return
	}
	c.Report(Problem{
		Kind: finding.DataRace, Site: site,
		Message: fmt.Sprintf("%v updates %s, which %v also updates, and nothing orders the two; "+
			"volatile does not make an update atomic", c, c.monitor.variable(site, addr), last.core),
		Fix:   "use a reduction, an atomic update or a lock",
		Notes: []Note{{last.site, fmt.Sprintf("%v updates it here", last.core)}},
	})
}

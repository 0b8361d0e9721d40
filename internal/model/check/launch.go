package check

import "github.com/swrun/swrun/internal/model/memory"

// BeginLaunch starts the race check. Until then it costs nothing.
func (m *Monitor) BeginLaunch() { m.racing, m.mpeKey = true, 0 }

// Separate gives each group a race check of its own, so that the groups can run on separate host threads.
func (m *Monitor) Separate() {
	for _, g := range m.groups {
		g.races = g.own
	}
}

// Gather undoes Separate. Nothing ordered the groups meanwhile, so any word that two of them share is a race.
func (m *Monitor) Gather() {
	common := m.groups[0].own
	for _, g := range m.groups[1:] {
		common.Absorb(g.own)
		g.races = common
	}
}

// Settle reports the races of the launch that have not been reported yet.
func (m *Monitor) Settle() {
	if m.racing {
		m.groups[0].own.Settle()
		m.announce()
	}
}

// Wrote reports whether a settled launch wrote any of a range that lies within one cache line.
func (m *Monitor) Wrote(addr memory.Addr, size int64) bool { return m.groups[0].own.Wrote(addr, size) }

// EndLaunch stops the race check, once everything is ordered and flushed.
func (m *Monitor) EndLaunch() {
	for _, g := range m.groups {
		g.own.Reset()
	}
	m.racing, m.freeLeague = false, false
	clear(m.counters)
}

// Written lists all that a settled launch wrote, in address order.
func (m *Monitor) Written() []memory.Footprint { return m.groups[0].own.Written() }

package cg

import (
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/memory"
)

// launch is the time between a Fork and its Joined, when CPEs are at work.
type launch struct {
	open   bool
	start  engine.Time
	served []engine.Time // Machine.Served at the start
	// unflushed says that some CPE has kept its cache, so the checks go on after the join.
	unflushed bool
}

// Fork tells the machine that the MPE has just set CPEs to work. From here
// accesses are checked for races, and the groups run on separate host threads
// until one of them calls SyncMachine.
func (c *Core) Fork() {
	m := c.machine
	m.launch = launch{open: true, start: c.now, served: m.Served()}
	if len(m.Groups) > 1 && !m.together {
		for _, g := range m.Groups {
			g.checker = g.ownChecker
		}
		m.apart = true
		c.group.timeline.Pause()
		c.Sync()
	}
}

// Launching reports whether CPEs are at work.
func (m *Machine) Launching() bool { return m.launch.open }

// SyncMachine is Sync for an operation that other groups can see. It stops this
// group until all have stopped, and from then to the join they run in one time order.
func (c *Core) SyncMachine() {
	c.Sync()
	if c.machine.apart {
		c.group.timeline.Pause()
		c.Sync()
	}
}

// gather ends the groups' time apart. Nothing ordered them meanwhile, so any
// word that two of them share is a race.
func (m *Machine) gather() {
	common := m.Groups[0].ownChecker
	for _, g := range m.Groups[1:] {
		common.Absorb(g.ownChecker)
		g.checker = common
	}
	m.apart = false
}

// Joined tells the machine that the MPE has seen every CPE finish and flush. It
// returns how much longer the MPE had to wait because a group's controller was
// asked for more service, by all groups together, than the launch had time for.
func (c *Core) Joined() (stretch engine.Time) {
	c.SyncMachine()
	m := c.machine
	for home, served := range m.Served() {
		stretch = max(stretch, served-m.launch.served[home]-(c.now-m.launch.start))
	}
	c.spend(&c.Usage.Memory, stretch)

	common, line := m.Groups[0].ownChecker, c.cache.LineBytes()
	common.Settle()
	written := func(addr memory.Addr) bool { return common.Wrote(addr, line) }
	c.cache.Drop(written)
	c.l2.Drop(written)
	if m.launch.unflushed {
		return stretch
	}
	for _, g := range m.Groups {
		g.ownChecker.Reset()
	}
	m.launch.open = false
	return stretch
}

// settle looks for the races of a launch that never reached its join.
func (m *Machine) settle() {
	if m.launch.open {
		m.Groups[0].ownChecker.Settle()
	}
}

// Served is the service that each group's controller has been asked for so far.
func (m *Machine) Served() []engine.Time {
	served := make([]engine.Time, len(m.Groups))
	for _, g := range m.Groups {
		for home, t := range g.controller.Served {
			served[home] += t
		}
	}
	return served
}

// MemoryBytes is all traffic to and from main memory so far.
func (m *Machine) MemoryBytes() int64 {
	var bytes int64
	for _, g := range m.Groups {
		bytes += g.controller.Bytes
	}
	return bytes
}

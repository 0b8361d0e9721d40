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
	goesOn := m.launch.open // the race check still holds what all groups did before, so they cannot part
	m.launch = launch{open: true, start: c.now, served: m.Served()}
	m.Check.BeginLaunch()
	m.startAfresh()
	if len(m.Groups) > 1 && !m.together && !goesOn {
		m.Check.Separate()
		m.apart = true
		c.group.timeline.Pause()
		c.Sync()
	}
}

// Launching reports whether CPEs are at work.
func (m *Machine) Launching() bool { return m.launch.open }

// SyncMachine is Sync for an operation that other groups can see. It stops
// this group until all have stopped, and from then to the join they run in one time order.
func (c *Core) SyncMachine() {
	c.Sync()
	if c.machine.apart {
		c.group.timeline.Pause()
		c.Sync()
	}
}

// gather ends the groups' time apart.
func (m *Machine) gather() {
	m.Check.Gather()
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

	m.Check.Settle()
	if m.recording != nil {
		m.recording.noteJoin(m)
	}
	line := c.caches.l1.LineBytes()
	c.caches.drop(func(addr memory.Addr) bool { return m.Check.Wrote(addr, line) })
	if !m.launch.unflushed {
		m.Check.EndLaunch()
		m.launch.open = false
	}
	return stretch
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

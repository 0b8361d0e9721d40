// Package athread is the chip as a Sunway programmer sees it: spawn and join,
// LDM, DMA, RMA, syncs, locks and atomics.
package athread

import (
	"context"

	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/sim/cg"
	"github.com/swrun/swrun/sim/engine"
	"github.com/swrun/swrun/sim/finding"
)

// MPE is the management core, which runs the program and sets the CPEs to work.
type MPE struct {
	*mem.Core
	process *mem.Process
	cpes    []*CPE // by rank
	spawned []*CPE
	done    Reply
	stretch engine.Time

	mainStack mainStack
	scratch   scratch
}

// Run runs main on the MPE of a process. Mistakes of the program's become the
// machine's findings; the error is that of [mem.Process.Run].
func Run(ctx context.Context, p *mem.Process, main func(*MPE)) error {
	return p.Run(ctx, func(core *mem.Core) {
		m := &MPE{Core: core, process: p}
		for _, group := range p.Machine.Groups {
			for _, sim := range group.CPEs {
				m.cpes = append(m.cpes, &CPE{Core: p.Attach(sim), mpe: m})
			}
		}
		m.done = m.StaticReply()
		m.reserveStacks()
		m.reserveScratch()
		main(m)
		if m.spawned != nil {
			m.Sim().Fail(cg.Problem{Kind: finding.Crash, Message: "the program ends while its CPEs are still running", Fix: "call Join first"})
		}
		for _, c := range m.cpes {
			c.reportLeaks()
		}
	})
}

// Process makes the MPE an owner of arrays.
func (m *MPE) Process() *mem.Process { return m.process }

// Groups is the number of core groups that the process has.
func (m *MPE) Groups() int { return len(m.process.Machine.Groups) }

// CPEs is the number of CPEs in use in each group.
func (m *MPE) CPEs() int { return m.process.Machine.Config.CPEs }

// Spawn starts kernel on every CPE of the first groups core groups, and returns at once.
func (m *MPE) Spawn(groups int, kernel func(*CPE)) {
	m.process.HostOnly("spawns CPEs", "join the earlier spawn first")
	if m.spawned != nil || groups < 1 || groups > m.Groups() {
		m.Sim().Fail(cg.Problem{Kind: finding.Crash, Message: "cannot spawn: those core groups are busy, or the process does not have them"})
	}
	sim := m.Sim()
	sim.Idle(m.spawnCost() / 2)
	sim.Couple()
	started, now := sim.Release(), sim.Now()
	m.spawned = m.cpes[:groups*m.CPEs()]
	for _, c := range m.spawned {
		c.spawns++
		c.Sim().Start(now, func() {
			c.Sim().Acquire(started)
			c.Call(groups, kernel)
			c.Publish(m.done)
		})
	}
	m.Fork()
}

// Join waits until every spawned CPE has returned and flushed its cache.
func (m *MPE) Join() {
	if m.spawned == nil {
		return
	}
	sims, spawns := make([]*cg.Core, len(m.spawned)), make([]int, len(m.spawned))
	for i, c := range m.spawned {
		sims[i], spawns[i] = c.Sim(), c.spawns
	}
	m.Sim().Watch(sims, m.done.addr, spawns)
	m.Joined()
	m.spawned = nil
	// The chip's figure is for a whole spawn and join, so the Watch is part of it.
	m.Sim().Idle(max(0, m.spawnCost()/2-engine.Nanoseconds(m.process.Machine.Config.Chip.Sync.MailboxNS)))
}

func (m *MPE) spawnCost() engine.Time {
	return engine.Nanoseconds(m.process.Machine.Config.Chip.Sync.SpawnNS)
}

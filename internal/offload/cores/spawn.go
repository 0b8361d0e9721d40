package cores

import (
	"math/bits"
	"slices"

	"github.com/swrun/swrun/internal/model/check"
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/sim/cg"
	"github.com/swrun/swrun/sim/finding"
)

// Every is the set of all CPEs of a group.
const Every = ^uint64(0)

// Launch says where and how a kernel is spawned.
type Launch struct {
	// Groups has a bit for each core group, and CPEs one for each CPE in those.
	Groups, CPEs uint64
	// Instant leaves out the time of the spawn and the join.
	Instant bool
}

// SpawnOn starts kernel on any CPEs that are idle, whatever the others are doing, and returns at once.
func (m *MPE) SpawnOn(l Launch, kernel func(*CPE)) {
	chosen := slices.DeleteFunc(slices.Clone(m.cpes), func(c *CPE) bool {
		return l.Groups>>c.Group()&(l.CPEs>>c.ID())&1 == 0
	})
	busy := slices.ContainsFunc(m.spawned, func(c *CPE) bool { return slices.Contains(chosen, c) })
	if busy || len(chosen) == 0 || bits.Len64(l.Groups) > m.Groups() {
		m.Sim().Fail(check.Problem{
			Kind:    finding.Crash,
			Message: "cannot spawn: those CPEs are busy, or the process does not have them",
		})
	}
	sim, sync := m.Sim(), m.process.Machine.Config.Chip.Sync
	m.joining = 0
	if !l.Instant {
		// The chip's figure is for a whole spawn and join, so the Watch is part of it.
		others := float64(bits.OnesCount64(l.Groups) - 1)
		half := engine.Nanoseconds(sync.SpawnNS+others*sync.GroupSpawnNS) / 2
		m.joining = max(0, half-engine.Nanoseconds(sync.MailboxNS))
		sim.Idle(half)
	}
	sim.SyncMachine()
	started, now := sim.Check.Release(), sim.Now()
	for _, c := range chosen {
		c.spawns++
		c.Sim().Start(now, func() {
			c.Sim().Check.Acquire(started)
			c.Call(bits.OnesCount64(l.Groups), func() { kernel(c) })
			c.Publish(m.done)
		})
	}
	first := len(m.spawned) == 0
	m.spawned = append(m.spawned, chosen...)
	if first {
		m.Fork()
	}
}

// JoinCPEs waits until those of a set of CPEs that were spawned have returned, in each of a set of groups.
func (m *MPE) JoinCPEs(groups, cpes uint64) {
	var sims []*cg.Core
	var spawns []int
	for _, c := range m.spawned {
		if groups>>c.Group()&(cpes>>c.ID())&1 != 0 {
			sims, spawns = append(sims, c.Sim()), append(spawns, c.spawns)
		}
	}
	if sims == nil {
		return
	}
	m.Sim().Watch(sims, m.done.addr, spawns) // during which other threads of the MPE may spawn
	m.spawned = slices.DeleteFunc(m.spawned, func(c *CPE) bool { return slices.Contains(sims, c.Sim()) })
	if len(m.spawned) == 0 {
		m.spawned = nil
		m.Joined()
	}
	m.Sim().Idle(m.joining)
}

package cg

import (
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/sim/chip"
	"github.com/swrun/swrun/sim/dma"
)

// Group is one core group.
type Group struct {
	ID   int
	CPEs []*Core // those in use
	// Copying, if set, is told of each Copy of the program's bytes, and says whether it is to be made.
	Copying func(Copy) bool

	machine    *Machine
	timeline   *engine.Timeline
	controller *memory.Controller
	engines    [chip.Clusters]*dma.Engine
	mesh       *dma.Mesh
	buffers    buffers
	barriers   map[Meeting]*barrier

	// starting counts the cores that have been started since one last began.
	starting int

	failed bool
	down   bool // stopped by a simulated failure
}

func newGroup(m *Machine, id int) *Group {
	c := m.Config.Chip
	g := &Group{
		ID:         id,
		machine:    m,
		timeline:   engine.NewTimeline(),
		controller: memory.NewController(c.Memory, m.Memory, id),
		mesh:       dma.NewMesh(c.RMA, engine.Gigahertz(c.CPE.ClockGHz)),
		barriers:   map[Meeting]*barrier{},
	}
	for cpe := range m.Config.CPEs {
		g.CPEs = append(g.CPEs, newCPE(g, cpe))
	}
	for cluster := range g.engines {
		g.engines[cluster] = dma.NewEngine(c.DMA, cluster, g.timeline, g.controller)
	}
	return g
}

// costs is the chip's fixed latencies, converted once.
type costs struct {
	miss, flush, uncached engine.Time
	mpe                   mpeCosts
	dmaIssue, rmaIssue    engine.Time
	lineSync, mailbox     engine.Time
	atomic                engine.Time // service
	farLoad, bus          engine.Time
}

func newCosts(c chip.Chip) costs {
	cpe := engine.Gigahertz(c.CPE.ClockGHz)
	return costs{
		miss:     engine.Nanoseconds(c.Cache.MissNS),
		flush:    engine.Nanoseconds(c.Cache.FlushNS),
		uncached: engine.Nanoseconds(c.Memory.UncachedNS),
		mpe:      newMPECosts(c),
		dmaIssue: cpe.Cycles(c.DMA.IssueCycles),
		rmaIssue: cpe.Cycles(c.RMA.IssueCycles),
		lineSync: cpe.Cycles(c.Sync.BarrierCycles / 2),
		atomic:   engine.Nanoseconds(c.Memory.AtomicNS),
		farLoad:  cpe.Cycles(c.LDM.FarCycles),
		bus:      cpe.Cycles(c.Bus.LatencyCycles),
		mailbox:  engine.Nanoseconds(c.Sync.MailboxNS),
	}
}

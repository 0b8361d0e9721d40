package cg

import (
	"fmt"

	"github.com/swrun/swrun/internal/model/audit"
	"github.com/swrun/swrun/internal/model/cache"
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/model/pipeline"
	"github.com/swrun/swrun/internal/model/race"
	"github.com/swrun/swrun/sim/chip"
	"github.com/swrun/swrun/sim/dma"
	"github.com/swrun/swrun/sim/finding"
	"github.com/swrun/swrun/sim/ldm"
)

// Core is an MPE or a CPE. Its methods belong to the code that runs on it,
// unless they say otherwise.
type Core struct {
	// The replay of the log touches only these first fields.
	log        []request
	replayed   int
	timeline   *engine.Timeline
	controller *memory.Controller
	slot       engine.Slot
	now        engine.Time // when the log began
	ahead      engine.Time // spent since the last request of the log
	Usage      Usage
	// Counters is charged along with Usage. A front end moves it as the program goes on.
	Counters *Counters
	// Locate, if set, is called to move Counters before the core waits or stalls outside a loop.
	Locate func()

	// ID is the CPE's number in its group, or finding.MPE.
	ID       int
	Clock    engine.Clock
	Pipeline pipeline.Model
	// LDM is nil on the MPE.
	LDM *ldm.Pad

	machine      *Machine
	group        *Group
	cache        *cache.Cache // nil on a CPE that has none; L1 on the MPE
	l2           *cache.Cache
	auditor      *audit.Auditor // nil unless the config asks for one
	order        race.Clock
	lineCounters []*Counters // of the streams being walked, if they have their own
	perTrip      engine.Time // of the loop being walked
	// While the MPE prefetches, slack is the work that has not yet hidden a miss.
	prefetching bool
	slack       engine.Time
	// The service of a block written back, and of a miss beyond its blocks.
	wholeWrite, fillSetup engine.Time
	sharing               *sharing // nil unless several threads take turns on the core
	alone                 bool     // it is a StandIn, and on no timeline
	coroutine
	transfers
	blockingDMAs
	errands
	stepping
	loan
	mark mark
	flags
	inboxes [2]inbox // by Bus
	vigil   vigil
}

// Usage is what a core has done so far. It is exact after a Sync.
type Usage struct {
	Compute  engine.Time
	Memory   engine.Time // stalled on misses, flushes and uncached accesses
	Transfer engine.Time // issuing or waiting for DMA and RMA
	Waiting  engine.Time // at barriers and locks
	Flops    int64
	Misses   int64
	DMAs     int64
	DMABytes int64
	RMABytes int64
}

// Add adds the difference of two readings.
func (u *Usage) Add(after, before Usage) {
	u.Compute += after.Compute - before.Compute
	u.Memory += after.Memory - before.Memory
	u.Transfer += after.Transfer - before.Transfer
	u.Waiting += after.Waiting - before.Waiting
	u.Flops += after.Flops - before.Flops
	u.Misses += after.Misses - before.Misses
	u.DMAs += after.DMAs - before.DMAs
	u.DMABytes += after.DMABytes - before.DMABytes
	u.RMABytes += after.RMABytes - before.RMABytes
}

func newCore(g *Group, id, place int, params chip.Core) *Core {
	config := g.machine.Config
	c := &Core{
		ID:         id,
		Counters:   &Counters{},
		Clock:      engine.Gigahertz(params.ClockGHz),
		Pipeline:   pipeline.Model{Core: params, Libm: config.Chip.Libm},
		machine:    g.machine,
		group:      g,
		timeline:   g.timeline,
		controller: g.controller,
		log:        newLog(config.RunAhead, place),
		order:      race.NewClock(g.ID*coresPerGroup+place, config.Groups*coresPerGroup),
	}
	c.slot = g.timeline.Add((*actor)(c))
	if config.Audit {
		c.auditor = c.newAuditor()
	}
	return c
}

func newCPE(g *Group, id int) *Core {
	params, cacheBytes := g.machine.Config.Chip, *g.machine.Config.CacheKB<<10
	c := newCore(g, id, id, params.CPE)
	c.LDM = ldm.New(params.LDM.KB<<10, cacheBytes+g.machine.Config.SharedKB<<10)
	c.replies, c.ended = map[memory.Addr]bool{}, (*actor)(c).endDMA
	c.wholeWrite = g.controller.WholeWrite(dma.ClustersOf(g.machine.Config.CPEs))
	c.fillSetup = engine.Nanoseconds(params.Cache.FillSetupNS)
	if cacheBytes > 0 {
		c.cache = cache.New(cacheBytes, params.Cache.LineBytes, params.Cache.Ways)
	}
	return c
}

func newMPE(g *Group) *Core {
	params := g.machine.Config.Chip
	c := newCore(g, finding.MPE, chip.CPEs, params.MPE)
	c.cache = cache.New(params.Host.L1KB<<10, params.Host.LineBytes, params.Host.L1Ways)
	c.wholeWrite = g.controller.WholeWrite(1)
	c.l2 = cache.New(params.Host.L2KB<<10, params.Host.LineBytes, params.Host.L2Ways)
	return c
}

// StandIn returns an idle MPE that has a chip like this one to itself. Any core
// can charge it for work, to learn how long that would take there.
func (m *Machine) StandIn() *Core {
	config := m.Config
	config.Groups, config.CPEs, config.Audit = 1, 1, false
	twin := build(config)
	twin.MPE.alone = true
	return twin.MPE
}

// Machine is the machine that the core is part of.
func (c *Core) Machine() *Machine { return c.machine }

// Group is the core's group.
func (c *Core) Group() *Group { return c.group }

// IsMPE tells the MPE from the CPEs.
func (c *Core) IsMPE() bool { return c.ID == finding.MPE }

// String names the core for a message.
func (c *Core) String() string {
	switch {
	case c.IsMPE():
		return "the MPE"
	case len(c.machine.Groups) > 1:
		return fmt.Sprintf("CPE %d of group %d", c.ID, c.group.ID)
	}
	return fmt.Sprintf("CPE %d", c.ID)
}

// Now is the core's simulated time.
func (c *Core) Now() engine.Time {
	c.Sync()
	return c.now
}

// Now is how far the machine got. It is for after Run.
func (m *Machine) Now() engine.Time {
	if m.over {
		return m.MPE.now
	}
	var latest engine.Time
	for _, g := range m.Groups {
		latest = max(latest, g.timeline.Now())
	}
	return latest
}

package cg

import (
	"fmt"

	"github.com/swrun/swrun/internal/model/audit"
	"github.com/swrun/swrun/internal/model/cache"
	"github.com/swrun/swrun/internal/model/check"
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/model/pipeline"
	"github.com/swrun/swrun/internal/model/spin"
	"github.com/swrun/swrun/sim/chip"
	"github.com/swrun/swrun/sim/dma"
	"github.com/swrun/swrun/sim/finding"
	"github.com/swrun/swrun/sim/ldm"
)

// Core is an MPE or a CPE. Its methods belong to the code that runs on it,
// unless they say otherwise.
type Core struct {
	// Applying the log touches only these first fields.
	log        []request
	applied    int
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

	// Check is told all that the core does, and looks for mistakes in it.
	Check *check.Core
	// Audit works out what the core's work could have cost. It is nil unless the config asks for one.
	Audit *audit.Auditor
	// Threads lets several threads take turns on the core.
	Threads Threads
	// Buses is the CPE's end of register communication.
	Buses Buses

	machine *Machine
	group   *Group
	caches  caches
	// queue is nil but while the MPE's accesses are queued, and leeway is then added to mostAhead.
	queue  *cacheThread
	leeway engine.Time
	alone  bool // it is a StandIn, and on no timeline
	// recorder is nil but on a StandIn that passes its accesses on.
	recorder Recorder
	coroutine
	transfers
	blockingDMAs
	deferredSteps
	stepping
	mark         mark
	replyLoads   replyLoads
	spinState    spin.State
	repeatedDMAs repeatedDMAs
}

func newCore(g *Group, id, place int, model pipeline.Model) *Core {
	config := g.machine.Config
	c := &Core{
		ID:         id,
		Counters:   &Counters{},
		Clock:      engine.Gigahertz(model.Core.ClockGHz),
		Pipeline:   model,
		machine:    g.machine,
		group:      g,
		timeline:   g.timeline,
		controller: g.controller,
		log:        newLog(config.RunAhead, place),
	}
	c.slot = g.timeline.Add((*actor)(c))
	c.caches.core, c.Threads.core, c.Buses.core = c, c, c
	if config.Audit {
		c.Audit = newAuditor(c)
	}
	return c
}

func newCPE(g *Group, id int) *Core {
	params, cacheBytes := g.machine.Config.Chip, *g.machine.Config.CacheKB<<10
	c := newCore(g, id, id, pipeline.OfCPE(params, cacheBytes > 0))
	c.LDM = ldm.New(params.LDM.KB<<10, cacheBytes+g.machine.Config.SharedKB<<10)
	c.ended = (*actor)(c).endDMA
	c.caches.wholeWrite = g.controller.WholeWrite(dma.ClustersOf(g.machine.Config.CPEs))
	c.caches.fillSetup = engine.Nanoseconds(params.Cache.FillSetupNS)
	c.caches.code = codeCache{bytes: int64(params.Code.KB) << 10, fetched: launchApart}
	if cacheBytes > 0 {
		c.caches.l1 = cache.New(cacheBytes, params.Cache.LineBytes, params.Cache.Ways)
	}
	c.Check = watch(c)
	return c
}

func newMPE(g *Group) *Core {
	params := g.machine.Config.Chip
	c := newCore(g, finding.MPE, chip.CPEs, pipeline.OfMPE(params))
	c.caches.l1 = cache.New(params.Host.L1KB<<10, params.Host.LineBytes, params.Host.L1Ways)
	c.caches.wholeWrite = g.controller.WholeWrite(1)
	c.caches.l2 = cache.New(params.Host.L2KB<<10, params.Host.LineBytes, params.Host.L2Ways)
	c.caches.tlb = newTLB(params.Host)
	c.Check = watch(c)
	return c
}

func watch(c *Core) *check.Core {
	return c.machine.Check.Watch(check.Subject{
		Group: c.group.ID, ID: c.ID, Name: c.String(), LDM: c.LDM, Cached: c.caches.l1 != nil && !c.IsMPE(),
		Here: func() memory.Site { return c.machine.Config.Source.Here(c) },
		Fail: c.Fail, Stack: c.stack,
	})
}

func (c *Core) stack(site memory.Site) []finding.Position {
	return c.machine.Config.Source.Stack(c, site)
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

// Runtime is what the system software's own steps cost on the chip.
func (c *Core) Runtime() *chip.Runtime { return &c.machine.Config.Chip.Runtime }

// Group is the core's group.
func (c *Core) Group() *Group { return c.group }

// IsMPE tells the MPE from the CPEs.
func (c *Core) IsMPE() bool { return c.ID == finding.MPE }

// String names the core for a message.
func (c *Core) String() string {
	switch {
	case c.IsMPE():
		return "the MPE"
	case c.machine.Config.Groups > 1:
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

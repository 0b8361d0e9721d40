// Package check finds a program's mistakes. It is told what each core does, and
// has no way to charge time: the cores that it watches are in package cg.
package check

import (
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/model/race"
	"github.com/swrun/swrun/internal/model/reuse"
	"github.com/swrun/swrun/internal/model/trips"
	"github.com/swrun/swrun/sim/chip"
	"github.com/swrun/swrun/sim/finding"
	"github.com/swrun/swrun/sim/ldm"
)

// Source names the places and variables of the program.
type Source interface {
	// Locate turns a site into a file and line.
	Locate(memory.Site) finding.Position
	// Name is the variable that an access at site found at addr, or "".
	// Arrays that the memory.Space has placed need no name from here.
	Name(site memory.Site, addr memory.Addr) string
}

// Setup is the machine that a Monitor watches.
type Setup struct {
	Chip         chip.Chip
	Groups, CPEs int
	StackInMain  bool
	// Allow lists the kinds of finding that are only warnings.
	Allow  []finding.Kind
	Source Source
	Memory *memory.Space
}

// Monitor holds the checks of one machine, and their findings.
type Monitor struct {
	setup  Setup
	groups []*group
	mpe    *Core
	// racing says that CPEs are at work, so that accesses to main memory are checked.
	racing bool
	mpeKey reuse.Key
	// compiled is the source, if it is a compiled program's.
	compiled Compiled
	buffers  []*Buffer
	// These last for a launch.
	freeLeague bool
	counters   map[memory.Addr]*counter

	// Found, if set, is told once of each finding that the run goes on after. Races are found at the join.
	Found     func(finding.Finding)
	announced map[mistakeKey]bool
}

// group is what one host thread may touch while the core groups run apart.
type group struct {
	cpes []*Core
	// races is own while the groups run apart, and otherwise the first group's.
	races, own *race.Checker
	reports    []*report
	// stored has the values that each site of a Go program has stored, up to two.
	stored map[memory.Site][]float64
	screen *trips.Screen
	// news says that it has reports which have not been announced.
	news bool
	// limits holds what the checks have had to leave out.
	limits []string
}

// New returns a monitor that watches no core yet.
func New(setup Setup) *Monitor {
	m := &Monitor{setup: setup, counters: map[memory.Addr]*counter{}, announced: map[mistakeKey]bool{}}
	m.compiled, _ = setup.Source.(Compiled)
	for range setup.Groups {
		races := race.NewChecker(m.reportConflict, m.isPrivate)
		m.groups = append(m.groups, &group{races: races, own: races, stored: map[memory.Site][]float64{}})
	}
	return m
}

// Subject is the core that a Core watches.
type Subject struct {
	Group int
	ID    int // or finding.MPE
	Name  string
	LDM   *ldm.Pad
	// Cached says that the core reaches main memory through a cache that is not coherent.
	Cached bool
	// Here is where its program is now.
	Here func() memory.Site
	// Stack, if set, lists the calls that led to a site, the innermost first.
	Stack func(memory.Site) []finding.Position
	// Fail reports a problem and stops the machine. It does not return.
	Fail func(Problem)
}

// Core holds the checks of one core. Its methods belong to the code that runs on that core.
type Core struct {
	// Wrote, if set, is told of the core's stores during a launch, and of all its atomics.
	Wrote func(f memory.Footprint, atomic bool)

	order   race.Clock
	monitor *Monitor
	group   *group
	route   race.Route
	subject Subject

	claims  []*Claim
	history *history
	tickets race.Ticket
	fences  int
	fenced  bool                 // no transfer has come since the last fence
	replies map[memory.Addr]bool // the words that have counted its transfers in this kernel
	wiped   map[memory.Addr]wipe // the reply words that it has stored to under a transfer of its own
	words   ldmWords
	loan    loan
	thread  Thread
	loop    parallelLoop
	region  int // counts the calls of EndRegion
}

// Watch adds a core. The CPEs of a group must come in order.
func (m *Monitor) Watch(s Subject) *Core {
	c := &Core{monitor: m, group: m.groups[s.Group], route: race.Direct, subject: s, replies: map[memory.Addr]bool{}}
	if s.Cached {
		c.route = race.Cached
	}
	place := s.ID
	if c.isMPE() {
		place, m.mpe = chip.CPEs, c
	} else {
		c.group.cpes = append(c.group.cpes, c)
	}
	c.order = race.NewClock(s.Group*race.BlockCores+place, len(m.groups)*race.BlockCores)
	return c
}

func (c *Core) isMPE() bool { return c.subject.ID == finding.MPE }

func (c *Core) String() string { return c.subject.Name }

// coreAt is the core that the race check knows by that number.
func (m *Monitor) coreAt(place int) *Core {
	if place%race.BlockCores == chip.CPEs {
		return m.mpe
	}
	return m.groups[place/race.BlockCores].cpes[place%race.BlockCores]
}

// ownerOf is the CPE behind a far address, if it is in use.
func (m *Monitor) ownerOf(addr memory.Addr) *Core {
	rank, _ := addr.Owner()
	group, id := rank/chip.CPEs, rank%chip.CPEs
	if group >= len(m.groups) || id >= m.setup.CPEs {
		return nil
	}
	return m.groups[group].cpes[id]
}

// Package cg models the chip's core groups: in each an MPE, 64 CPEs, and the
// memory controller that they contend for.
//
// A core is a goroutine. Whether its accesses hit does not depend on timing, so
// it runs ahead and logs its misses, and the group's timeline applies the logs
// of all cores in time order. See docs/reference/architecture.md.
package cg

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/swrun/swrun/internal/model/check"
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/sim/finding"
)

// Machine is one process on the chip: an MPE and the core groups that it uses.
type Machine struct {
	// Config has every default filled in.
	Config Config
	Memory *memory.Space
	Groups []*Group
	// MPE is the first group's, which runs the program.
	MPE *Core
	// Check looks for the program's mistakes.
	Check *check.Monitor
	// Observers may be added to before Run.
	Observers []Observer

	// Outside, if set, is asked when cores poll, and none can advance. It may wait until another process has
	// changed what they read, which lookAgain reports, and says whether the run goes on.
	Outside func(lookAgain func() bool) (goOn bool)

	// ECCErrors is the error counter. As on real machines, it does not say where they were.
	ECCErrors int

	costs costs
	words map[memory.Addr]*word
	// uncached lists the main memory that bypasses every cache.
	uncached []memory.Footprint
	// polls is where cores sleep that may be watching any word.
	polls Signal
	// all is the barrier at which the groups meet.
	all  barrier
	idle idlePeriod

	// apart says that the groups run independently of each other, and running
	// which one is taking its turn when they do not.
	apart    bool
	together bool // they never do
	running  *Group
	launch   launch
	// recording is told what the launch wrote, if its outcome is wanted.
	recording *Outcome
	stretches
	cacheThread *cacheThread // nil unless one is allowed
	// keptCache says that a CPE has once ended a kernel with no flush, so that not every launch starts afresh.
	keptCache bool
	// posts counts those that the MPE has made since one last arrived in its group.
	posts int

	over        bool // the MPE has returned
	interrupted atomic.Bool
}

// New builds a machine, or says why the chip cannot be set up that way.
func New(config Config) (*Machine, error) {
	config, err := config.resolved()
	if err != nil {
		return nil, err
	}
	return build(config), nil
}

func build(config Config) *Machine {
	m := &Machine{
		Config: config, Memory: memory.NewSpace(config.Groups), costs: newCosts(config.Chip),
		words: map[memory.Addr]*word{},
	}
	m.Check = check.New(check.Setup{
		Chip: config.Chip, Groups: config.Groups, CPEs: config.CPEs, StackInMain: config.StackInMain,
		Allow: config.Allow, Source: config.Source, Memory: m.Memory,
	})
	for id := range config.Groups {
		m.Groups = append(m.Groups, newGroup(m, id))
	}
	m.MPE = newMPE(m.Groups[0])
	return m
}

// Run runs main on the MPE until it returns, a finding stops the machine, or
// ctx ends, which is the only error. A machine runs once.
func (m *Machine) Run(ctx context.Context, main func(mpe *Core)) error {
	defer context.AfterFunc(ctx, func() { m.interrupted.Store(true) })()
	m.MPE.Start(0, func() {
		main(m.MPE)
		m.MPE.Sync()
		m.over = true
		m.MPE.group.timeline.Pause()
	})
	stuck := false
	for !m.over && !m.Failed() && !m.interrupted.Load() && !stuck {
		if m.apart {
			m.runApart()
			m.gather()
		} else {
			stuck = !m.takeTurn() && !m.lookAgain() && !m.lookOutside()
		}
	}
	m.StopCacheThread()
	if m.apart {
		m.gather()
	}
	m.Check.Settle() // of a launch that never reached its join
	for core := range m.Cores {
		scheduled{core}.halt()
	}
	if stuck {
		m.reportDeadlock()
	}
	if m.over || m.Failed() {
		return nil
	}
	return ctx.Err()
}

// Cores yields the MPE, then the CPEs in use, group by group.
func (m *Machine) Cores(yield func(*Core) bool) {
	if !yield(m.MPE) {
		return
	}
	for _, g := range m.Groups {
		for _, cpe := range g.CPEs {
			if !yield(cpe) {
				return
			}
		}
	}
}

// Findings lists what the run found, one finding for each kind and pair of source lines.
func (m *Machine) Findings() []finding.Finding { return m.Check.Findings() }

// Failed reports whether a finding has stopped the machine.
func (m *Machine) Failed() bool {
	for _, g := range m.Groups {
		if g.failed {
			return true
		}
	}
	return false
}

// runApart runs each group until it is idle or needs the others. What a group
// does meanwhile depends on no other, so the number of threads changes nothing.
func (m *Machine) runApart() {
	m.EachGroup(len(m.Groups), func(i int) { m.Groups[i].timeline.Run(engine.Never) })
}

// EachGroup calls do for each of the first groups, on as many host threads as are allowed.
func (m *Machine) EachGroup(groups int, do func(group int)) {
	var next atomic.Int64
	work := func() {
		for i := int(next.Add(1)) - 1; i < groups; i = int(next.Add(1)) - 1 {
			do(i)
		}
	}
	var helpers sync.WaitGroup
	for range min(m.Config.Threads, groups) - 1 {
		helpers.Go(work)
	}
	work()
	helpers.Wait()
}

// takeTurn runs the group with the earliest event until another's is earlier.
// It reports whether there was any.
func (m *Machine) takeTurn() bool {
	first := m.Groups[0]
	for _, g := range m.Groups[1:] {
		if g.timeline.Next() < first.timeline.Next() {
			first = g
		}
	}
	until := engine.Never
	for _, g := range m.Groups {
		if g.ID < first.ID {
			until = min(until, g.timeline.Next())
		} else if g.ID > first.ID {
			until = min(until, g.timeline.Next()+1)
		}
	}
	if first.timeline.Next() >= until {
		return false
	}
	m.running = first
	first.timeline.Run(until)
	return true
}

// reached is called after scheduling an event in g, perhaps from another group,
// whose turn may then be over sooner than it was told.
func (m *Machine) reached(g *Group) {
	if !m.apart && m.running != nil && m.running != g {
		m.running.timeline.Pause()
	}
}

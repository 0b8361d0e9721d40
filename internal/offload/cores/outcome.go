package cores

import (
	"slices"
	"unsafe"

	"github.com/swrun/swrun/internal/analysis/profile"
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/reuse"
	"github.com/swrun/swrun/sim/cg"
)

// Outcome is all that one launch did to the machine, the profile and the MPE's Tally.
// Its findings are not in it, since a repeat of a finding adds nothing.
type Outcome struct {
	lasting reuse.Key
	start   engine.Time
	machine *cg.Outcome
	profile *profile.Outcome
	cpes    []cpeOutcome // by rank
	stretch engine.Time
}

// cpeOutcome counts its times from the start of the launch.
type cpeOutcome struct {
	worked         bool
	started, ended engine.Time
	work           cg.Usage
}

// LaunchState is that of cg.Machine, with the profile's.
func (m *MPE) LaunchState() (s cg.LaunchState, ok bool) {
	s, ok = m.process.Machine.LaunchState()
	s.Passing = s.Passing.Then(m.process.Profile.LaunchKey())
	tallied := m.stretch == 0 && !slices.ContainsFunc(m.cpes, func(c *CPE) bool { return c.worked })
	return s, ok && tallied
}

// BeginOutcome comes before the MPE waits for a launch. State is what LaunchState has just given.
func (m *MPE) BeginOutcome(state cg.LaunchState) *Outcome {
	return &Outcome{
		lasting: state.Lasting, start: m.process.Machine.Spent(),
		machine: m.process.Machine.BeginOutcome(), profile: m.process.Profile.BeginOutcome(),
	}
}

// EndOutcome follows the launch, and reports whether its outcome can be applied.
// It cannot if the launch has changed the state that launches depend on.
func (m *MPE) EndOutcome(o *Outcome) bool {
	state, quiet := m.process.Machine.LaunchState()
	whole := m.process.Machine.EndOutcome()
	o.profile.End()
	o.stretch, o.cpes = m.stretch, make([]cpeOutcome, len(m.cpes))
	for i, c := range m.cpes {
		o.cpes[i] = cpeOutcome{c.worked, c.started - o.start, c.ended - o.start, c.work}
	}
	return whole && quiet && state.Lasting == o.lasting
}

// Apply lets the time of a launch pass, and books it, without running it.
func (m *MPE) Apply(o *Outcome) {
	start := m.process.Machine.Spent()
	if m.process.Machine.Launching() {
		m.process.Leave()
	}
	if m.process.Machine.Spawning() {
		for _, c := range m.spawned {
			c.spawns--
		}
		m.spawned = nil
	}
	for i, c := range m.cpes {
		did := &o.cpes[i]
		c.worked, c.started, c.ended, c.work = did.worked, start+did.started, start+did.ended, did.work
	}
	m.stretch = o.stretch
	o.profile.Apply()
	m.process.Machine.Apply(o.machine)
}

// Bytes is about how much memory the outcome takes.
func (o *Outcome) Bytes() int {
	return o.machine.Bytes() + o.profile.Bytes() + len(o.cpes)*int(unsafe.Sizeof(cpeOutcome{}))
}

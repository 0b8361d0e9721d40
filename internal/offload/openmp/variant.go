package openmp

import (
	"fmt"
	"slices"

	"github.com/swrun/swrun/internal/model/check"
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/tasking"
	"github.com/swrun/swrun/sim/cg"
	"github.com/swrun/swrun/sim/finding"
)

// Version is one way of doing a function's work. It must suit a team of any size.
type Version struct {
	Name  string
	OnMPE bool
	Run   func(*Thread)
}

// Plain is the version that the baseline runs: the first for the MPE, or else the first.
func Plain(versions []Version) Version {
	if len(versions) == 0 {
		panic("a function with variants needs at least one version")
	}
	return versions[max(0, slices.IndexFunc(versions, func(v Version) bool { return v.OnMPE }))]
}

// Variants is a call from the host of a function with several versions. It has
// run carry out the one that c chooses, and returns its name.
func (rt *Runtime) Variants(c *Choice, run func(Version), versions ...Version) string {
	sim, cpes := rt.mpe.Sim(), rt.cpes()
	now := loadOf(cpes)
	if sim.Machine().Launching() {
		now.cpe = 1
		versions = slices.DeleteFunc(slices.Clone(versions), func(v Version) bool { return !v.OnMPE })
	}
	return c.call(sim, now, versions, func(v Version) (s sample) {
		if v.OnMPE {
			cpes = nil
		}
		s.measure(cpes, func() { run(v) })
		return s
	})
}

func (rt *Runtime) cpes() []*cg.Core { return slices.Collect(rt.mpe.Process().Machine.Cores)[1:] }

// Variants runs the version of a function that c chooses, and returns its name.
// A CPE runs one for the CPEs, by itself. The MPE in [Meanwhile] may also hand
// one to the whole team, and wait. Elsewhere it runs the [Plain] one.
func (t *Thread) Variants(site memory.Site, c *Choice, versions ...Version) string {
	sim := t.Sim()
	alone := func(v Version) { t.RunAlone(Body(v.Run)) }
	if t.cpe == nil && !t.tasks.UsesCPEs() {
		alone(Plain(versions))
		return Plain(versions).Name
	}
	t.Sim().Present()
	cpes := t.team.runtime.cpes
	if t.cpe != nil {
		cpes = func() []*cg.Core { return []*cg.Core{sim} }
		versions = slices.DeleteFunc(slices.Clone(versions), func(v Version) bool { return v.OnMPE })
	}
	now := loadOf(cpes())
	now.cpe = t.tasks.BusyShare()
	return c.call(sim, now, versions, func(v Version) (s sample) {
		switch {
		case t.cpe != nil:
			s.measure(cpes(), func() { alone(v) })
		case v.OnMPE:
			alone(v)
		default:
			measured := func(t *Thread) { s.measure([]*cg.Core{t.Sim()}, func() { v.Run(t) }) }
			spec := tasking.NewSpec(site, Body(measured), nil)
			spec.Name, spec.Whole, spec.Undeferred = v.Name, true, true
			t.tasks.Create(spec)
		}
		return s
	})
}

// sample is what one call has used.
type sample struct {
	cpes        int
	busy        engine.Time
	stack, heap int64
}

func (s *sample) measure(cpes []*cg.Core, run func()) {
	type reading struct {
		usage cg.Usage
		peaks func() (stack, heap int64)
	}
	before := make([]reading, len(cpes))
	settle := func() {
		if len(cpes) == 1 && cpes[0].Machine().Launching() { // it is the caller's own
			cpes[0].SyncMachine()
		}
	}
	settle()
	for i, c := range cpes {
		before[i] = reading{c.Usage, c.LDM.Watch()}
	}
	run()
	settle()
	for i, c := range cpes {
		var used cg.Usage
		used.Add(c.Usage, before[i].usage)
		stack, heap := before[i].peaks()
		s.cpes++
		s.busy += used.Compute + used.Memory + used.Transfer
		s.stack, s.heap = max(s.stack, stack), max(s.heap, heap)
	}
}

// load is how much of each resource is taken, on the CPE that has the least of it left.
type load struct {
	cpe, ldm, stack, heap float64
	free                  int64
}

func loadOf(cpes []*cg.Core) load {
	l := load{free: 1 << 62}
	for _, c := range cpes {
		stack, heap, size := c.LDM.Use()
		share := func(bytes int64) float64 { return float64(bytes) / float64(size) }
		l.ldm = max(l.ldm, share(stack+heap))
		l.stack, l.heap = max(l.stack, share(stack)), max(l.heap, share(heap))
		l.free = min(l.free, c.LDM.Available())
	}
	return l
}

func (c *Choice) call(sim *cg.Core, now load, versions []Version, run func(Version) sample) string {
	i := c.choose(now, versions)
	if i < 0 {
		what := "no version of " + fmt.Sprintf("%q", c.name)
		if c.forced != "" {
			what += fmt.Sprintf(" named %q", c.forced)
		}
		sim.Fail(check.Problem{
			Kind: finding.Crash, Message: sim.String() + " has " + what + " that it can run",
			Fix: "a CPE needs a version for the CPEs, and the MPE one of its own while it has the CPEs spawned",
		})
	}
	p := c.profile(versions[i].Name)
	p.begun++
	sim.Compute(float64(sim.Runtime().VersionInstructions*len(versions)), 0)
	start := sim.Now()
	s := run(versions[i])
	sim.SyncMachine()
	p.note(s, sim.Now()-start)
	return p.Name
}

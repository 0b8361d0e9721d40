package gomp

import (
	"github.com/swrun/swrun/internal/gofront"
	"github.com/swrun/swrun/internal/offload/openmp"
)

// Version is one way of doing a function's work. It must suit a team of any size.
type Version = openmp.Version

// OnMPE is a version for the MPE.
func OnMPE(name string, run func(*Thread)) Version {
	return Version{Name: name, OnMPE: true, Run: regionBody(run)}
}

// OnCPEs is a version for the CPEs.
func OnCPEs(name string, run func(*Thread)) Version { return Version{Name: name, Run: regionBody(run)} }

// Choice picks among the versions of one function, call by call. The first
// calls try each in turn. After that it takes the fastest whose LDM fits,
// unless a rule's threshold is reached: then it takes the one that uses least
// of those resources, by the rules' weights.
type Choice openmp.Choice

func (c *Choice) state() *openmp.Choice { return (*openmp.Choice)(c) }

// NewChoice takes rules of the form metric:threshold:weight, with commas between
// them. A metric is cpe, ldm, stack or heap, a threshold the percentage of it that
// is already taken, and a weight 1 if it is left out.
func NewChoice(name, rules string) (*Choice, error) {
	c, err := openmp.NewChoice(name, rules)
	return (*Choice)(c), err
}

// Name is the function's.
func (c *Choice) Name() string { return c.state().Name() }

// Force has every call take the version of that name. With "" the choice is free again.
func (c *Choice) Force(version string) { c.state().Force(version) }

// Profile is what the calls of a version have shown.
type Profile struct {
	Name  string
	Calls int
	// Seconds is the time of the quickest, and CPEUse the share of it for which the CPEs were at work.
	Seconds, CPEUse float64
	// Stack and Heap are the most bytes of LDM that it has taken on any CPE.
	Stack, Heap int64
}

// Profiles describes the versions, in the order in which they were first offered.
func (c *Choice) Profiles() (profiles []Profile) {
	for _, p := range c.state().Profiles() {
		profiles = append(profiles, Profile{p.Name, p.Calls, p.Seconds, p.CPEUse, p.Stack, p.Heap})
	}
	return profiles
}

// Variants runs the version of a function that c chooses, and returns its name.
// A CPE runs one for the CPEs, by itself. The MPE in [Meanwhile] may also hand
// one to the whole team, and wait. Elsewhere it runs the first for the MPE, or else the first.
func (t *Thread) Variants(c *Choice, versions ...Version) string {
	return t.state().Variants(gofront.Caller(t), c.state(), versions...)
}

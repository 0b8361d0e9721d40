package advice

import (
	"cmp"
	"maps"
	"slices"

	"github.com/swrun/swrun/internal/analysis/profile"
	"github.com/swrun/swrun/record"
)

// mostSetUpNames is how many of the set-up's routines a record names.
const mostSetUpNames = 3

// SetUp is all that comes before a run's time loop. A real run has far more
// steps than one that is simulated, so the advice is for the steps.
type SetUp struct {
	// Loop is the time loop of a compiled program, and Launches says that it holds kernels.
	Loop     *profile.Node
	Launches bool
	// Parts has those that are not called again once the steps begin.
	Parts map[*profile.Part]bool
}

// nodes counts the first of the stacks outside all parts, which the program reached before its time loop.
func (s SetUp) nodes(outside *profile.Part) int {
	if s.Loop == nil {
		return 0
	}
	if !s.Launches && !loopsOf(outside.OnMPE(), 0, 1).repeatsAt(s.Loop.Frame()) {
		return 0
	}
	return max(0, slices.Index(outside.OnMPE(), s.Loop))
}

func (l *loop) repeatsAt(frame record.Frame) bool {
	if l.frame == frame {
		return l.repeats()
	}
	return slices.ContainsFunc(l.inner, func(inner *loop) bool { return inner.repeatsAt(frame) })
}

// addSetUp sums the set-up's time, and names its longest routines.
func (r Run) addSetUp(a *record.Advice, nodes []*profile.Node) {
	seconds := map[string]float64{}
	add := func(name string, time float64) {
		seconds[name] += time
		a.SetUpSeconds += time
	}
	for _, n := range nodes {
		add(cmp.Or(n.Frame().Function, "(runtime)"), secondsOf(n))
	}
	parts := slices.Concat(r.Kernels, r.Serial)
	for i, k := range slices.Concat(r.Record.Kernels, r.Record.Serial) {
		if r.SetUp.Parts[parts[i]] {
			add(k.Name, k.Seconds)
		}
	}
	maps.DeleteFunc(seconds, func(_ string, time float64) bool { return time <= a.SetUpSeconds/20 })
	names := slices.Sorted(maps.Keys(seconds))
	largestFirst(names, func(name string) float64 { return seconds[name] })
	a.SetUpRoutines = names[:min(len(names), mostSetUpNames)]
}

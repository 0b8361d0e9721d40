package run

import (
	"slices"

	"github.com/swrun/swrun/record"
)

// baselineStep is the baseline's time for a step, with one estimate for both runs as in pairLibraries.
func (p pair) baselineStep() float64 {
	is, was := p.offloaded.Record.Steady, p.baseline.Record.Steady
	if p.twoPrograms || is.EstimatedSeconds == 0 || was.EstimatedSeconds == 0 {
		return was.Seconds
	}
	return was.Seconds - was.EstimatedSeconds + is.EstimatedSeconds
}

// pairLibraries gives each library its time in the baseline, and returns the baseline's seconds.
// Where both runs made the same calls of one that is estimated, they get one estimate, so
// that the noise of the host's times cannot pass for a speedup.
func pairLibraries(r, baseline *record.Record) float64 {
	whole := baseline.Seconds
	for i := range r.Libraries {
		l := &r.Libraries[i]
		twin := slices.IndexFunc(baseline.Libraries, func(other record.Library) bool { return other.Name == l.Name })
		if twin < 0 {
			continue
		}
		was := baseline.Libraries[twin]
		l.BaselineSeconds = was.Seconds
		if l.Estimated && l.Calls == was.Calls {
			l.BaselineSeconds = l.Seconds
			whole += l.Seconds - was.Seconds
		}
	}
	for _, why := range baseline.Unrepeatable {
		if !slices.Contains(r.Unrepeatable, why) {
			r.Unrepeatable = append(r.Unrepeatable, why)
		}
	}
	return whole
}

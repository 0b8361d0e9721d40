package record

import (
	"fmt"
	"slices"
	"strings"

	"github.com/swrun/swrun/sim/finding"
)

// Sweep is the figures of one run for each combination of some settings' values.
type Sweep struct {
	Keys []string `json:"keys"`
	Runs []Point  `json:"runs"`
}

// Point is one run of a sweep.
type Point struct {
	Values  []string `json:"values"` // one for each key
	Seconds float64  `json:"seconds"`
	Speedup float64  `json:"speedup,omitempty"`
	// Kernels leaves out their loads and their LDM.
	Kernels []Kernel           `json:"kernels"`
	Metrics map[string]float64 `json:"metrics"`
	// Failure says why the time is not to be trusted.
	Failure string `json:"failure,omitempty"`
}

// NewSweep summarises runs, each of which had its values of the keys.
func NewSweep(keys []string, values [][]string, runs []*Record) *Sweep {
	s := &Sweep{Keys: keys}
	for i, failure := range Failures(runs...) {
		r := runs[i]
		p := Point{Values: values[i], Seconds: r.Seconds, Speedup: r.Speedup, Kernels: append([]Kernel{}, r.Kernels...), Failure: failure}
		p.Metrics, _ = r.finiteMetrics()
		for i := range p.Kernels {
			p.Kernels[i].Load, p.Kernels[i].LDM = nil, nil
		}
		s.Runs = append(s.Runs, p)
	}
	return s
}

// Label spells a run's values, as in "cpes=8, cache=32".
func (s *Sweep) Label(values []string) string {
	var parts []string
	for i, value := range values {
		parts = append(parts, s.Keys[i]+"="+value)
	}
	return strings.Join(parts, ", ")
}

// Failures says for each run why its time is not that of a correct program, or
// has "". An exit status that they all share is taken to be the program's habit.
func Failures(runs ...*Record) []string {
	habit := !slices.ContainsFunc(runs, func(r *Record) bool { return r.Status != runs[0].Status })
	failures := make([]string, len(runs))
	for i, r := range runs {
		switch first := slices.IndexFunc(r.Findings, func(f finding.Finding) bool { return f.Severity == finding.Error }); {
		case first >= 0:
			failures[i] = string(r.Findings[first].Kind)
		case r.Wrong():
			failures[i] = "wrong result"
		case r.Status != 0 && !habit:
			failures[i] = fmt.Sprintf("exit status %d", r.Status)
		}
	}
	return failures
}

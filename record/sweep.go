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

// Add appends a run.
func (s *Sweep) Add(values []string, r *Record) {
	p := Point{Values: values, Seconds: r.Seconds, Speedup: r.Speedup, Kernels: append([]Kernel{}, r.Kernels...), Failure: r.Failure()}
	p.Metrics, _ = r.finiteMetrics()
	for i := range p.Kernels {
		p.Kernels[i].Load, p.Kernels[i].LDM = nil, nil
	}
	s.Runs = append(s.Runs, p)
}

// Label spells a run's values, as in "cpes=8, cache=32".
func (s *Sweep) Label(values []string) string {
	var parts []string
	for i, value := range values {
		parts = append(parts, s.Keys[i]+"="+value)
	}
	return strings.Join(parts, ", ")
}

// Failure says in a word or three why a run's time is not that of a correct program, or is "".
func (r *Record) Failure() string {
	switch first := slices.IndexFunc(r.Findings, func(f finding.Finding) bool { return f.Severity == finding.Error }); {
	case first >= 0:
		return string(r.Findings[first].Kind)
	case r.Wrong():
		return "wrong result"
	case r.Status != 0:
		return fmt.Sprintf("exit status %d", r.Status)
	}
	return ""
}

package records

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/sim/finding"
)

// NewSweep summarises runs, each of which had its values of the keys.
func NewSweep(keys []string, values [][]string, runs []*record.Record) *record.Sweep {
	s := &record.Sweep{Keys: keys}
	for i, failure := range Failures(runs...) {
		r := runs[i]
		p := record.Point{
			Values: values[i], Seconds: r.Seconds, Speedup: r.Speedup, Failure: failure,
			Kernels: append([]record.Kernel{}, r.Kernels...), Metrics: map[string]float64{},
		}
		maps.Copy(p.Metrics, r.Metrics)
		maps.DeleteFunc(p.Metrics, func(_ string, x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) })
		for i := range p.Kernels {
			p.Kernels[i].Load, p.Kernels[i].LDM = nil, nil
		}
		s.Runs = append(s.Runs, p)
	}
	return s
}

// Label spells the values of one run of a sweep, as in "cpes=8, cache=32".
func Label(keys, values []string) string {
	var parts []string
	for i, value := range values {
		parts = append(parts, keys[i]+"="+value)
	}
	return strings.Join(parts, ", ")
}

// Failures says for each run why its time is not that of a correct program, or
// has "". An exit status that they all share is taken to be normal for the program.
func Failures(runs ...*record.Record) []string {
	normal := !slices.ContainsFunc(runs, func(r *record.Record) bool { return r.Status != runs[0].Status })
	failures := make([]string, len(runs))
	for i, r := range runs {
		first := slices.IndexFunc(r.Findings, func(f finding.Finding) bool { return f.Severity == finding.Error })
		switch {
		case first >= 0:
			failures[i] = string(r.Findings[first].Kind)
		case r.Wrong():
			failures[i] = "wrong result"
		case r.Status != 0 && !normal:
			failures[i] = fmt.Sprintf("exit status %d", r.Status)
		}
	}
	return failures
}

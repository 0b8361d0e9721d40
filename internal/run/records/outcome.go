// Package records has what swrun itself needs to build a run record and to
// report on it. Package record has the data, and what users call.
package records

import (
	"slices"

	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/sim/finding"
)

// NoSpeedup opens the warning that says why a run has no speedup.
const NoSpeedup = "There is no speedup to give: "

// Halted reports whether a finding stopped a run. It is for the record of one
// execution, which does not hold a baseline's findings yet.
func Halted(r *record.Record) bool {
	return slices.ContainsFunc(r.Findings, func(f finding.Finding) bool { return f.Kind.Stops() && !f.Continued })
}

// Verdict is a record's Verified: whether all its checks passed, or nil if it has none.
func Verdict(checks []record.Check) *bool {
	if len(checks) == 0 {
		return nil
	}
	return new(!slices.ContainsFunc(checks, func(c record.Check) bool { return !c.Passed }))
}

// Outcomes lists the ways in which a run with faults can end.
func Outcomes() []record.Outcome {
	return []record.Outcome{record.Correct, record.Wrong, record.Crash, record.Timeout}
}

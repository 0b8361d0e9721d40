package record

import "github.com/swrun/swrun/sim/finding"

// Errors counts the findings that fail the run.
func (r *Record) Errors() int {
	count := 0
	for _, f := range r.Findings {
		if f.Severity == finding.Error {
			count++
		}
	}
	return count
}

// Wrong says that the workload checked its result and rejected it.
func (r *Record) Wrong() bool { return r.Verified != nil && !*r.Verified }

// Failed says that the run found an error or gave a wrong result.
func (r *Record) Failed() bool { return r.Errors() > 0 || r.Wrong() }

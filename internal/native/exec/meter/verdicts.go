package meter

import (
	"io"

	"github.com/swrun/swrun/internal/analysis/profile"
	"github.com/swrun/swrun/internal/analysis/verdict"
	"github.com/swrun/swrun/internal/model/check"
	"github.com/swrun/swrun/internal/native/exec/layout"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/sim/cg"
	"github.com/swrun/swrun/sim/finding"
)

// Judge stands in for the meter of a program that was built for verdicts. Its record has no true times.
type Judge struct {
	*Program
	analysis *verdict.Analysis
	failure  error
}

// NewJudge takes the program's listings.
func NewJudge(p *Program, listings *io.SectionReader) (*Judge, error) {
	analysis, err := verdict.New(listings, layout.MainBase, inputOutput.MatchString)
	return &Judge{Program: p, analysis: analysis}, err
}

// Drain shows the analysis the MPE's trace. Time passes, so that a program which waits for its clock ends.
func (j *Judge) Drain(core *cg.Core, _ *profile.Calls) {
	words := j.Written(core)
	if core.IsMPE() && j.failure == nil {
		j.failure = j.analysis.Read(words)
		if j.failure != nil {
			core.Fail(check.Problem{Kind: finding.Crash, Message: j.failure.Error()})
		}
	}
	core.Compute(float64(len(words)), 0)
}

// Describe adds the verdicts to the record.
func (j *Judge) Describe(r *record.Record) {
	if j.failure == nil {
		r.Port = j.analysis.Verdicts()
	}
}

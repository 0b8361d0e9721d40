package launch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/swrun/swrun/internal/native/build/driver"
	"github.com/swrun/swrun/internal/run"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/sim/finding"
)

// findVerdicts makes a private run of the program as it is built for verdicts. The warning says what is missing.
func (p *program) findVerdicts(ctx context.Context, o run.Options) (verdicts []record.LoopVerdict, warning string) {
	result, err := p.runForVerdicts(ctx, o)
	if err != nil {
		return nil, fmt.Sprintf("No loop has been proved parallel: %v.", err)
	}
	r := result.Record
	crash := slices.IndexFunc(r.Findings, func(f finding.Finding) bool { return f.Kind == finding.Crash })
	if crash >= 0 {
		return nil, fmt.Sprintf("No loop has been proved parallel: %s.", r.Findings[crash].Message)
	}
	return r.Port, ""
}

func (p *program) runForVerdicts(ctx context.Context, o run.Options) (run.Result, error) {
	files := driver.Sources{Host: p.operands, Slave: o.Slave, Chip: o.Machine().Chip.Name, ForVerdicts: true}
	if o.VerdictProgram != "" {
		files = driver.Sources{Host: []string{o.VerdictProgram}, ForVerdicts: true}
	}
	if o.VerdictProgram == "" && !driver.IsSource(p.operands[0]) {
		return run.Result{}, errors.New("that needs the sources, or a second build with " + driver.VerdictsVariable +
			"=1 in the environment, named by --verdicts-from")
	}
	path, err := build(ctx, files, io.Discard)
	if err != nil {
		return run.Result{}, fmt.Errorf("the build for verdicts has failed: %w", err)
	}
	o.Rebuilt, o.Advise, o.ForVerdicts, o.Afresh = path, false, true, true
	o.Trace, o.Progress = nil, nil
	result, err := p.Execute(ctx, o, run.Role{Extra: true})
	return result, cmp.Or(ctx.Err(), err)
}

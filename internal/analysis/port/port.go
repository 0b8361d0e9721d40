// Package port writes the directives that offload a program. The loops' verdicts say what may be
// offloaded, and the simulator judges: a directive stays if the run is then right and faster.
package port

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/swrun/swrun/internal/native/build/overlay"
	"github.com/swrun/swrun/internal/run"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/sim/finding"
)

const shownLogLines = 20

// Request is a program to port.
type Request struct {
	Program run.Program
	Options run.Options
	Overlay *overlay.Overlay
	// Sources lists the files of a target that has no build of its own.
	Sources []string
	// Loops names, as FILE:LINE, the unproved loops that the user vouches for.
	Loops []string
	// Progress is told of each build and run.
	Progress func(string)
}

// porter is a job under way.
type porter struct {
	Request
	project *project
	nests   []*nest // each before those that lie in it

	// serial is the run of the program as it is, and retimed the same with a slower MPE, if it reads a clock.
	serial, retimed run.Result
	patience        time.Duration
	trials          int
}

// Port returns the patch, and the record of the program that has it.
func (r Request) Port(ctx context.Context) (*record.Record, Patch, error) {
	p := &porter{Request: r}
	defer p.serial.Release()
	defer p.retimed.Release()
	var err error
	p.project, err = newProject(r.Overlay, r.Sources)
	if err != nil {
		return nil, nil, err
	}
	err = p.analyse(ctx)
	if err != nil {
		return nil, nil, err
	}
	best, err := p.search(ctx)
	if err != nil {
		return nil, nil, err
	}
	return p.record(best), best.patch, nil
}

// build makes the program as it is, and at the same time that which traces its dependences.
func (p *porter) build(ctx context.Context) (program, traced string, err error) {
	p.Progress("building the program as it is, and to trace its dependences")
	tracing, cancel := context.WithCancel(ctx)
	defer cancel()
	var tracedErr error
	var both sync.WaitGroup
	both.Go(func() { traced, tracedErr = p.Overlay.BuildForVerdicts(tracing) })
	program, err = p.Overlay.Build(ctx, nil)
	if err != nil {
		cancel()
	}
	both.Wait()
	if err != nil {
		return "", "", explainBuild("as it is", err)
	}
	return program, traced, explainBuild("for verdicts", tracedErr)
}

func explainBuild(how string, err error) error {
	failed, ok := errors.AsType[*overlay.BuildError](err)
	if !ok {
		return err
	}
	lines := slices.Collect(strings.Lines(failed.Log))
	return fmt.Errorf("the program does not build %s: %w\n%s", how, err,
		strings.Join(lines[max(0, len(lines)-shownLogLines):], ""))
}

// analyse builds and runs the program as it is.
func (p *porter) analyse(ctx context.Context) error {
	program, traced, err := p.build(ctx)
	if err != nil {
		return err
	}
	p.Options.Rebuilt = program
	p.Progress("running it, to find out which loops are parallel")
	started, advised := time.Now(), p.Options
	advised.Advise, advised.VerdictProgram = true, traced
	p.serial, err = run.Trial(ctx, p.Program, advised)
	if err != nil {
		return err
	}
	p.patience = 2*time.Minute + 50*time.Since(started)
	err = checkSerial(p.serial)
	if err == nil {
		err = p.findNests()
	}
	if err != nil || !slices.ContainsFunc(p.nests, (*nest).isUntried) {
		return err
	}
	return p.checkRepeats(ctx)
}

func checkSerial(r run.Result) error {
	isError := func(f finding.Finding) bool { return f.Severity == finding.Error }
	if i := slices.IndexFunc(r.Record.Findings, isError); i >= 0 {
		f := r.Record.Findings[i]
		return fmt.Errorf("mend the program first, with swrun run: %s:%d: %s: %s", f.File, f.Line, f.Kind, f.Message)
	}
	if !r.Exited || r.Status != 0 {
		return fmt.Errorf("the program as it is ends with status %d, and port needs a run that succeeds; "+
			"swrun run shows its output", r.Status)
	}
	return nil
}

// checkRepeats makes sure that a difference in a trial is the directives' doing.
func (p *porter) checkRepeats(ctx context.Context) error {
	p.Progress("running it again, to see that its output repeats")
	again, err := run.Trial(ctx, p.Program, p.Options)
	defer again.Release()
	if err != nil {
		return err
	}
	if how := again.Difference(p.serial, run.Result{}); how != "" {
		return fmt.Errorf("the program's output does not repeat, so no directive can be checked: run again, %s", how)
	}
	if !p.serial.ReadClock {
		return nil
	}
	p.Progress("running it on a slower MPE, to see which of its figures are timings")
	slower := p.Options
	slower.Chip = slower.Machine().Chip
	slower.Chip.MPE.ClockGHz /= 7
	p.retimed, err = run.Trial(ctx, p.Program, slower)
	return err
}

package port

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/swrun/swrun/internal/native/build/overlay"
	"github.com/swrun/swrun/internal/report"
	"github.com/swrun/swrun/internal/run"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/sim/finding"
)

// trial is a plan, built and run.
type trial struct {
	plan   plan
	patch  Patch
	record *record.Record
	// seconds has the time of each region, and kernels the region of each of the record's kernels, or -1.
	seconds []float64
	kernels []int
	// rejection is the first thing that went wrong, and blamed the directives that are known to have caused it.
	rejection
	blamed []blame
	// othersAreRight says that the run has ended as it should, and that all its findings lie in those directives.
	othersAreRight bool
	// mended says that the plan has been given what it lacked, and is worth another trial.
	mended bool

	traces map[string]func(line int) int
}

// rejection is why a trial has failed.
type rejection struct {
	failure, fix string
	overflow     bool // of LDM
}

type blame struct {
	choice
	rejection
}

// try builds and runs a plan. An error is one that no directive has caused.
func (p *porter) try(ctx context.Context, next plan) (*trial, error) {
	p.trials++
	p.Progress(fmt.Sprintf("trial %d, with %s", p.trials, report.Count(len(next), "region")))
	t := &trial{plan: next, patch: p.patch(next), traces: map[string]func(int) int{}}
	_, err := p.Overlay.Build(ctx, t.patch.texts())
	if failed, ok := errors.AsType[*overlay.BuildError](err); ok {
		p.blameBuild(t, failed)
	} else if err != nil {
		return nil, err
	} else {
		p.simulate(ctx, t)
	}
	if t.failure != "" {
		p.Progress(fmt.Sprintf("  %.160s", t.failure))
	} else {
		speedup := p.lengthOf(&trial{record: p.serial.Record}).steps / p.lengthOf(t).steps
		p.Progress(fmt.Sprintf("  it is right, and %.2f times as fast, any set-up apart", speedup))
	}
	return t, ctx.Err()
}

func (p *porter) simulate(ctx context.Context, t *trial) {
	limited, cancel := context.WithTimeout(ctx, p.patience)
	defer cancel()
	result, err := run.Trial(limited, p.Program, p.Options)
	defer result.Release()
	if err != nil {
		t.failure = "the run fails: " + err.Error()
		if limited.Err() != nil {
			t.failure = "the run does not end"
		}
		return
	}
	how := result.Difference(p.serial, p.retimed)
	t.record, t.othersAreRight = result.Record, how == ""
	for _, f := range t.record.Findings {
		p.blameFinding(t, f)
	}
	if t.failure == "" && how != "" {
		t.failure, t.fix = how, "If that is only rounding, write the directive by hand: swrun advise prints it."
	}
	t.seconds = make([]float64, len(t.plan))
	for _, k := range t.record.Kernels {
		i, _ := p.find(t, k.File, k.Line)
		t.kernels = append(t.kernels, i)
		if i >= 0 {
			t.seconds[i] += k.Seconds
		}
	}
}

// lineBefore turns a line of a trial's program into one of the program as it is.
func (p *porter) lineBefore(t *trial, file string, line int) int {
	u := p.project.units[file]
	if u == nil || u.err != nil {
		return line
	}
	if t.traces[file] == nil {
		_, text, _ := p.Overlay.Compiled(file) // if it has gone, no line is found in it
		t.traces[file] = u.file.Trace(text)
	}
	return t.traces[file](line)
}

// find returns the region and the loop that hold a line of a trial's program. The region is -1 if none does.
func (p *porter) find(t *trial, file string, line int) (int, choice) {
	line = p.lineBefore(t, file, line)
	for i, r := range t.plan {
		if at := slices.IndexFunc(r, func(c choice) bool { return c.holds(file, line) }); at >= 0 {
			return i, r[at]
		}
	}
	return -1, choice{}
}

// onlyCaller returns the one loop of a trial that is known to call into a file, if there is just one.
func (p *porter) onlyCaller(t *trial, at finding.Position) (c choice, found bool) {
	if p.project.units[at.File] == nil {
		return c, false
	}
	path, _, _ := p.project.place(record.Place{File: at.File, Line: p.lineBefore(t, at.File, at.Line)})
	callers := slices.DeleteFunc(slices.Concat(t.plan...), func(c choice) bool {
		return c.path != path && !slices.ContainsFunc(c.callees, func(r record.Place) bool { return r.File == path })
	})
	if len(callers) != 1 {
		return c, false
	}
	return callers[0], true
}

// suspect lays a rejection on the first loop that holds one of the places.
func (p *porter) suspect(t *trial, f rejection, places ...finding.Position) {
	t.rejection = cmp.Or(t.rejection, f)
	for _, at := range places {
		i, c := p.find(t, at.File, at.Line)
		if i < 0 {
			continue
		}
		if !t.blames(c.nest) {
			t.blamed = append(t.blamed, blame{c, f})
		}
		return
	}
	t.othersAreRight = false
	// A stack overflows in a callee. A wrong guess here costs a trial with device(1), and rules nothing out.
	if c, found := p.onlyCaller(t, places[0]); found && f.overflow && !c.options.StackInMain && !t.blames(c.nest) {
		t.blamed = append(t.blamed, blame{c, f})
	}
}

func (t *trial) blames(n *nest) bool {
	return slices.ContainsFunc(t.blamed, func(b blame) bool { return b.nest == n })
}

func (p *porter) blameFinding(t *trial, f finding.Finding) {
	line := p.lineBefore(t, f.File, f.Line)
	isSame := func(old finding.Finding) bool {
		return old.Kind == f.Kind && old.File == f.File && (old.Line == line || old.Line == f.Line)
	}
	if slices.ContainsFunc(p.serial.Record.Findings, isSame) {
		return
	}
	places := []finding.Position{f.Position}
	for _, note := range f.Notes {
		places = append(places, note.Position)
	}
	failure := fmt.Sprintf("it has a finding: %s:%d: %s: %s", f.File, line, f.Kind, f.Message)
	p.suspect(t, rejection{failure, f.Fix, f.Kind == finding.LDMOverflow}, places...)
}

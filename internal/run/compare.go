package run

import (
	"errors"
	"fmt"
	"slices"

	"github.com/swrun/swrun/internal/fidelity/accuracy"
	"github.com/swrun/swrun/internal/run/records"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/sim/finding"
)

// ErrDifferentWork says that --stop-after has ended a run and its baseline at different points.
var ErrDifferentWork = errors.New("not the same work")

// compare completes an offloaded run's record with what its baseline shows.
func compare(offloaded, baseline Result, o Options) error {
	r := offloaded.Record
	if offloaded.endedBadly() {
		return nil
	}
	addRemarks(r, baseline.Record)
	warn := func(format string, args ...any) { r.Warnings = append(r.Warnings, fmt.Sprintf(format, args...)) }
	p := pair{offloaded: offloaded, baseline: baseline, twoPrograms: o.BaselineProgram != ""}
	was, is := baseline.ending(), offloaded.ending()
	switch {
	case baseline.endedBadly() || p.baselineGaveUp():
		warn(records.NoSpeedup+"the baseline %s, and this run %s.", was, is)
		return nil
	case baseline.Windowed != offloaded.Windowed:
		warn(records.NoSpeedup + "only one of the two runs calls swrun_start or swrun_stop.")
		return nil
	case was != is && !p.isCut():
		warn("The baseline %s, and this run %s.", was, is)
	}
	if offloaded.Output != nil && baseline.Output != nil && (!p.isCut() || !p.launchesDiffer()) {
		warnings := len(r.Warnings)
		offloaded.Output.Compare(baseline.Output, r)
		r.Verified, p.outputDiffers = records.Verdict(r.Checks), len(r.Warnings) > warnings
	}
	like, err := p.sameWork()
	if p.stepsAgree() && (err == nil || p.isCut()) {
		r.Steady.BaselineSeconds = p.baselineStep()
		r.Steady.Speedup = r.Steady.BaselineSeconds / r.Steady.Seconds
	}
	switch {
	case err != nil && p.isCut() && !p.stepsAgree():
		return fmt.Errorf("the first %d launches of %s and of its baseline are %w: %w; "+
			"raise --stop-after or leave it out", o.StopAfter, r.Target, ErrDifferentWork, err)
	case err != nil:
		warn(records.NoSpeedup+"the two runs as wholes are %v: %v.", ErrDifferentWork, err)
		return nil
	case like != baseline.Record:
		warn("The baseline did another amount of work, so its times are scaled to the work of this run.")
	}
	addSpeedups(r, like)
	return nil
}

func (r Result) endedBadly() bool { return r.Signal != 0 || records.Halted(r.Record) }

func (r Result) ending() string {
	switch {
	case r.Exited:
		return fmt.Sprintf("exits with status %d", r.Status)
	case r.Signal != 0:
		return fmt.Sprintf("was ended by a signal (%v)", r.Signal)
	case records.Halted(r.Record):
		return "is halted by a finding"
	}
	return "was cut short by --stop-after"
}

// addRemarks passes on the warnings, findings and failed checks that only the baseline has.
// Its findings become warnings, since the baseline is not what will run on the chip.
func addRemarks(r, baseline *record.Record) {
	for _, warning := range baseline.Warnings {
		if !slices.Contains(r.Warnings, warning) {
			r.Warnings = append(r.Warnings, warning)
		}
	}
	for _, f := range baseline.Findings {
		same := func(other finding.Finding) bool { return other.Kind == f.Kind && other.Position == f.Position }
		if !slices.ContainsFunc(r.Findings, same) {
			f.Severity, f.Message = finding.Warning, "in the baseline run, "+f.Message
			r.Findings = append(r.Findings, f)
		}
	}
	for _, check := range baseline.Checks {
		if !check.Passed {
			check.Name += ", on the MPE"
			r.Checks = append(r.Checks, check)
		}
	}
	r.Verified = records.Verdict(r.Checks)
}

func addSpeedups(r, baseline *record.Record) {
	if r.Seconds == 0 || baseline.Seconds == 0 {
		return
	}
	whole := pairLibraries(r, baseline)
	r.BaselineSeconds, r.Speedup = whole, whole/r.Seconds
	pairParts(r.Kernels, baseline.Kernels, whole)
	pairParts(r.Serial, baseline.Serial, whole)
	r.LikelySpeedup = new(accuracy.Likely(r))
}

func pairParts(parts, baseline []record.Kernel, whole float64) {
	for i := range parts {
		k := &parts[i]
		twin := find(baseline, *k)
		if twin == nil {
			continue
		}
		k.BaselineSeconds, k.Share = twin.Seconds, twin.Seconds/whole
		if k.Seconds > 0 {
			k.Speedup = k.BaselineSeconds / k.Seconds
		}
	}
}

package run

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/swrun/swrun/internal/run/records"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/sim/finding"
)

// ErrDifferentWork says that --stop-after has ended a run and its baseline at different points.
var ErrDifferentWork = errors.New("not the same work")

// compare completes an offloaded run's record with what its baseline shows.
func compare(offloaded, baseline Result, stopAfter int) error {
	r := offloaded.Record
	if offloaded.endedBadly() {
		return nil
	}
	addRemarks(r, baseline.Record)
	warn := func(format string, args ...any) { r.Warnings = append(r.Warnings, fmt.Sprintf(format, args...)) }
	was, is := baseline.ending(), offloaded.ending()
	cut := !offloaded.Exited || !baseline.Exited
	switch {
	case cut && !baseline.endedBadly() && !maps.Equal(launches(r), launches(baseline.Record)):
		return fmt.Errorf("%s launches other kernels in its baseline than offloaded, so its first %d launches are %w; "+
			"leave out --stop-after", r.Target, stopAfter, ErrDifferentWork)
	case baseline.endedBadly() || baseline.Exited != offloaded.Exited:
		warn("There is no speedup to give: the baseline %s, and this run %s.", was, is)
		return nil
	case baseline.Windowed != offloaded.Windowed:
		warn("There is no speedup to give: only one of the two runs calls swrun_start or swrun_stop.")
		return nil
	case was != is:
		warn("The baseline %s, and this run %s.", was, is)
	}
	if offloaded.Output != nil && baseline.Output != nil {
		offloaded.Output.Compare(baseline.Output, r)
		r.Verified = records.Verdict(r.Checks)
	}
	addSpeedups(r, baseline.Record)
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

func launches(r *record.Record) map[string]int {
	calls := map[string]int{}
	for _, k := range r.Kernels {
		calls[k.Name] = k.Calls
	}
	return calls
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
	r.BaselineSeconds, r.Speedup = baseline.Seconds, baseline.Seconds/r.Seconds
	pairParts(r.Kernels, baseline.Kernels, baseline.Seconds)
	pairParts(r.Serial, baseline.Serial, baseline.Seconds)
}

func pairParts(parts, baseline []record.Kernel, whole float64) {
	for i := range parts {
		k := &parts[i]
		twin := slices.IndexFunc(baseline, func(other record.Kernel) bool { return other.Name == k.Name })
		if twin < 0 {
			continue
		}
		k.BaselineSeconds, k.Share = baseline[twin].Seconds, baseline[twin].Seconds/whole
		if k.Seconds > 0 {
			k.Speedup = k.BaselineSeconds / k.Seconds
		}
	}
}

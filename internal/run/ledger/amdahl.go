package ledger

import (
	"slices"

	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/sim/cg"
	"github.com/swrun/swrun/sim/finding"
)

// BaselineMachine is the machine to run the baseline on: one group that holds all
// the memory, since a serial program has no reason to spread its arrays over the ring.
func BaselineMachine(offloaded cg.Config) cg.Config {
	offloaded.Groups = 1
	return offloaded
}

// AddBaseline completes an offloaded run's record with the times of the same
// work on the MPE. If a fault stopped either run, there is no speedup to give.
func AddBaseline(run, baseline *record.Record) {
	for _, f := range baseline.Findings {
		same := func(other finding.Finding) bool { return other.Kind == f.Kind && other.Position == f.Position }
		if !slices.ContainsFunc(run.Findings, same) {
			run.Findings = append(run.Findings, f)
		}
	}
	if Faulted(run) || Faulted(baseline) || run.Seconds == 0 || baseline.Seconds == 0 {
		return
	}
	run.BaselineSeconds, run.Speedup = baseline.Seconds, baseline.Seconds/run.Seconds
	pair(run.Kernels, baseline.Kernels, baseline.Seconds)
	pair(run.Serial, baseline.Serial, baseline.Seconds)
}

// Faulted reports whether a finding stopped the run.
func Faulted(r *record.Record) bool {
	return slices.ContainsFunc(r.Findings, func(f finding.Finding) bool { return f.Kind.Stops() })
}

func pair(parts, baseline []record.Kernel, whole float64) {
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
